cmake_minimum_required(VERSION 3.22)
project(Plateau VERSION 0.2.0 LANGUAGES CXX)

option(PLATEAU_CUDA "Build the CUDA backend when the toolkit's headers are found" ON)
option(PLATEAU_GUI "Build plateau-gui" ON)
option(PLATEAU_TESTS "Build the tests and benchmarks" ON)
set(PLATEAU_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Settings.cmake)
if(SKBUILD)
    include(cmake/Wheel.cmake)
endif()
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(app)
if(PLATEAU_GUI)
    add_subdirectory(ui)
    add_subdirectory(app/gui)
endif()

if(PLATEAU_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
