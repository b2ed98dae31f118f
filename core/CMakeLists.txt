find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

plateau_target(plateau_support FOLDERS support
    PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::muparser PkgConfig::xxhash ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_definitions(plateau_support PRIVATE PLATEAU_VERSION="${PROJECT_VERSION}")
plateau_target(plateau_model FOLDERS model space PUBLIC plateau_support PRIVATE nlohmann_json::nlohmann_json)
plateau_target(plateau_search FOLDERS search PUBLIC plateau_model PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
target_compile_definitions(plateau_search PRIVATE EIGEN_NO_DEBUG EIGEN_MPL2_ONLY)
plateau_target(plateau_analysis FOLDERS analysis analysis/data analysis/plateau analysis/explain analysis/shapes
    PUBLIC plateau_search)
add_subdirectory(formats)
plateau_target(plateau_report FOLDERS report PUBLIC plateau_analysis PRIVATE plateau_formats nlohmann_json::nlohmann_json)
add_subdirectory(compare)
plateau_target(plateau_store FOLDERS store
    PUBLIC plateau_model plateau_formats PRIVATE SQLite::SQLite3 nlohmann_json::nlohmann_json)

file(GLOB embedded CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/resources/builtins/* ${PROJECT_SOURCE_DIR}/resources/templates/*/*
    ${PROJECT_SOURCE_DIR}/gpu/*.cu ${PROJECT_SOURCE_DIR}/python/plateau/*.py)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake VERBATIM)

plateau_target(plateau_source FOLDERS source PUBLIC plateau_support)
plateau_target(plateau_spec FOLDERS spec spec/parse PUBLIC plateau_model plateau_source PRIVATE plateau_formats tomlplusplus::tomlplusplus)
target_sources(plateau_spec PRIVATE embedded_files.cpp)
plateau_target(plateau_worker FOLDERS worker worker/compile PUBLIC plateau_spec PRIVATE plateau_formats nlohmann_json::nlohmann_json)
plateau_target(plateau_run FOLDERS run run/execute run/inspect run/kernel run/program run/remote PUBLIC plateau_worker plateau_store plateau_compare)
plateau_build_quickly(plateau_report plateau_spec plateau_run)
