find_package(simdjson REQUIRED)

plateau_target(plateau_formats FOLDERS . input table readers printed
    PUBLIC plateau_analysis
    PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json ZLIB::ZLIB)
