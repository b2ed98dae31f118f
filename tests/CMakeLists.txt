find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

plateau_headers(plateau_test_headers INCLUDE <gmock/gmock.h> <nlohmann/json.hpp> LINK GTest::gmock)
plateau_target(plateau_test_support HEADERS plateau_test_headers FOLDERS support PUBLIC plateau_analysis plateau_store GTest::gmock)
target_compile_definitions(plateau_test_support PRIVATE PLATEAU_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
plateau_build_quickly(plateau_test_support)

# A GoogleTest program of every .cpp in FOLDERS, with one CTest entry per test.
# Tests of suites whose names begin with Gpu get the label `gpu`.
function(plateau_test name)
    cmake_parse_arguments(ARG "" "" "FOLDERS;LINK" ${ARGN})
    plateau_target(${name} PROGRAM HEADERS plateau_test_headers FOLDERS ${ARG_FOLDERS}
        PRIVATE plateau_test_support GTest::gmock_main ${ARG_LINK})
    plateau_build_quickly(${name})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -Gpu* PROPERTIES TIMEOUT 300)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER Gpu*
        PROPERTIES TIMEOUT 300 LABELS gpu RESOURCE_LOCK gpu)
endfunction()

plateau_test(plateau-core-tests FOLDERS
    core/analysis core/compare core/report core/run core/source core/spec core/store core/worker
    LINK plateau_run rapidcheck nlohmann_json::nlohmann_json)
plateau_test(plateau-cli-tests FOLDERS app gpu LINK plateau_gpu plateau_run nlohmann_json::nlohmann_json)
add_dependencies(plateau-cli-tests plateau)

# The program as it would be without the toolkit, from the objects that are already there.
add_executable(plateau-without-cuda $<TARGET_OBJECTS:plateau> ${PROJECT_SOURCE_DIR}/gpu/without_cuda/backend.cpp
    ${PROJECT_SOURCE_DIR}/gpu/toolkit.cpp)
target_link_libraries(plateau-without-cuda PRIVATE plateau_flags plateau_report plateau_run)
set_target_properties(plateau-without-cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/without-cuda OUTPUT_NAME plateau)

# Benchmarks, built only when asked for: docs/benchmarks.md.
add_executable(plateau-reading-bench EXCLUDE_FROM_ALL bench/reading_speed.cpp bench/made_up_space.cpp)
target_link_libraries(plateau-reading-bench PRIVATE plateau_analysis)
add_executable(plateau-search-bench EXCLUDE_FROM_ALL bench/search_quality.cpp)
target_link_libraries(plateau-search-bench PRIVATE plateau_analysis plateau_formats)
add_executable(plateau-json-bench EXCLUDE_FROM_ALL bench/json_parsers.cpp)
target_link_libraries(plateau-json-bench PRIVATE plateau_formats nlohmann_json::nlohmann_json)

add_subdirectory(core/formats)
if(PLATEAU_GUI)
    add_subdirectory(ui)
endif()
add_subdirectory(fuzz)
