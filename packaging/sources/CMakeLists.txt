# Static libraries for the portable build, from the source packages in SOURCES.
cmake_minimum_required(VERSION 3.22)
project(PlateauSources LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_LIBDIR lib)
foreach(option BUILD_SHARED_LIBS BUILD_TESTING ENABLE_OPENMP ENABLE_SAMPLES)
    set(${option} OFF CACHE BOOL "")
endforeach()
set(FMT_INSTALL ON CACHE BOOL "")
set(SIMDJSON_SINGLEHEADER ON CACHE BOOL "")

foreach(name fmtlib googletest muparser simdjson)
    add_subdirectory(${SOURCES}/${name} ${name})
endforeach()

find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
add_library(QCustomPlotQt6 STATIC ${SOURCES}/qcustomplot/qcustomplot.cpp ${SOURCES}/qcustomplot/qcustomplot.h)
target_link_libraries(QCustomPlotQt6 PRIVATE Qt6::Widgets Qt6::PrintSupport)
target_compile_options(QCustomPlotQt6 PRIVATE -Wno-deprecated-declarations)
set_target_properties(QCustomPlotQt6 PROPERTIES AUTOMOC ON PUBLIC_HEADER ${SOURCES}/qcustomplot/qcustomplot.h)
install(TARGETS QCustomPlotQt6)
