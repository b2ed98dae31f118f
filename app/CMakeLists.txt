find_package(CLI11 REQUIRED)

plateau_target(plateau_flags FOLDERS . PUBLIC plateau_compare plateau_store PRIVATE CLI11::CLI11)

plateau_target(plateau PROGRAM FOLDERS commands PRIVATE plateau_flags plateau_gpu plateau_report plateau_run)
target_compile_definitions(plateau PRIVATE PLATEAU_VERSION="${PROJECT_VERSION}")
plateau_build_quickly(plateau_flags plateau)
