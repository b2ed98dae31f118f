# Not its CMake package, which conda-forge only ships with the compiled libraries.
find_path(BOOST_HEADERS boost/version.hpp REQUIRED)

plateau_target(plateau_compare FOLDERS .
    PUBLIC plateau_report PRIVATE plateau_store nlohmann_json::nlohmann_json)
target_include_directories(plateau_compare SYSTEM PRIVATE ${BOOST_HEADERS})
