find_package(ZLIB REQUIRED)

plateau_test(formats_tests FOLDERS . LINK plateau_formats ZLIB::ZLIB)
