find_package(simdjson REQUIRED)

plateau_library(plateau_formats FOLDERS . input table readers
    PUBLIC plateau_analysis
    PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json ZLIB::ZLIB)
