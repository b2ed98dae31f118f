# Only two headers are needed to build. The libraries are loaded when first used.
if(PLATEAU_CUDA)
    find_program(PLATEAU_NVCC nvcc NO_CACHE)
    if(PLATEAU_NVCC)
        file(REAL_PATH ${PLATEAU_NVCC} nvcc)
        get_filename_component(beside_nvcc ${nvcc}/../.. ABSOLUTE)
    endif()
    find_path(PLATEAU_CUDA_INCLUDE nvrtc.h PATH_SUFFIXES include
        HINTS ENV CUDA_HOME ENV CUDA_PATH ${beside_nvcc} /usr/local/cuda /opt/cuda)
endif()

if(PLATEAU_CUDA AND EXISTS ${PLATEAU_CUDA_INCLUDE}/cuda.h)
    message(STATUS "CUDA backend: on, with the headers in ${PLATEAU_CUDA_INCLUDE}")
    plateau_target(plateau_gpu FOLDERS . PUBLIC plateau_worker)
    target_include_directories(plateau_gpu SYSTEM PRIVATE ${PLATEAU_CUDA_INCLUDE})
else()
    message(STATUS "CUDA backend: off; it needs the CUDA Toolkit's cuda.h and nvrtc.h")
    plateau_target(plateau_gpu FOLDERS without_cuda PUBLIC plateau_worker)
endif()
