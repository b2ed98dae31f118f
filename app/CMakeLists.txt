find_package(CLI11 REQUIRED)

plateau_library(plateau_flags FOLDERS . PUBLIC plateau_compare plateau_store PRIVATE CLI11::CLI11)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(plateau ${commands})
target_compile_definitions(plateau PRIVATE PLATEAU_VERSION="${PROJECT_VERSION}")
target_link_libraries(plateau PRIVATE plateau_flags plateau_gpu plateau_report plateau_run)
