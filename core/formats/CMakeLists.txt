find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

plateau_library(plateau_formats FOLDERS . PUBLIC plateau_analysis PRIVATE simdjson::simdjson ZLIB::ZLIB)
