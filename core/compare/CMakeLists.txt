plateau_target(plateau_compare FOLDERS .
    PUBLIC plateau_report PRIVATE plateau_store nlohmann_json::nlohmann_json)
