find_package(ZLIB REQUIRED)

plateau_test(plateau-formats-tests FOLDERS . LINK plateau_report plateau_formats ZLIB::ZLIB)
