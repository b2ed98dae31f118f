# What differs when pip or `./run wheel` drives the build.
if(NOT SKBUILD_PROJECT_VERSION VERSION_EQUAL PROJECT_VERSION)
    message(FATAL_ERROR "The wheel's version is ${SKBUILD_PROJECT_VERSION}, and the program's ${PROJECT_VERSION}")
endif()

# The build's requirements put NVIDIA's wheels on the prefix path, each with a folder of headers.
set(PLATEAU_CUDA_INCLUDE ${PROJECT_BINARY_DIR}/cuda-headers)
foreach(packages IN LISTS CMAKE_PREFIX_PATH)
    file(GLOB headers ${packages}/nvidia/cuda_*/include/*)
    file(COPY ${headers} DESTINATION ${PLATEAU_CUDA_INCLUDE})
endforeach()

find_package(simdjson QUIET)
if(NOT simdjson_FOUND)
    message(FATAL_ERROR "Plateau's C++ libraries are not installed. On Debian, `./run build` installs them. "
        "Elsewhere, or without root, run pip in the conda environment of packaging/source-build.yml.")
endif()
