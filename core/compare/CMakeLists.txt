plateau_library(plateau_compare FOLDERS . PUBLIC plateau_report PRIVATE nlohmann_json::nlohmann_json)
