include(CheckCXXCompilerFlag)

# A set of headers that are parsed once for all the targets that name it as their HEADERS.
function(plateau_headers name)
    cmake_parse_arguments(ARG "" "" "INCLUDE;LINK" ${ARGN})
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE plateau_settings fmt::fmt Threads::Threads ${ARG_LINK})
    target_precompile_headers(${name} PRIVATE <fmt/format.h> <algorithm> <chrono> <condition_variable> <deque>
        <filesystem> <functional> <map> <random> <set> <span> <thread> <variant> ${ARG_INCLUDE})
endfunction()

# For code that no user waits on. g++ compiles it fastest at -Og: with no optimiser it emits every template.
function(plateau_build_quickly)
    if(PLATEAU_SANITIZE)
        return()
    endif()
    # From GCC 13 on, -O2 implies these flags, and the precompiled headers only serve code that has them too.
    check_cxx_compiler_flag(-munroll-only-small-loops PLATEAU_UNROLLS_SMALL_LOOPS)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE
            $<$<CONFIG:Release>:-Og>
            "$<$<BOOL:${PLATEAU_UNROLLS_SMALL_LOOPS}>:-munroll-only-small-loops;-mvzeroupper>")
    endforeach()
endfunction()

# Makes TARGET of every .cpp in FOLDERS: a static library, or with PROGRAM an executable. PUBLIC and PRIVATE name
# what it links.
function(plateau_target name)
    cmake_parse_arguments(ARG "PROGRAM" "HEADERS" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    if(ARG_PROGRAM)
        add_executable(${name} ${sources})
    else()
        add_library(${name} STATIC ${sources})
    endif()
    target_link_libraries(${name} PUBLIC plateau_settings ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    if(NOT ARG_HEADERS)
        set(ARG_HEADERS plateau_standard_headers)
    endif()
    target_precompile_headers(${name} REUSE_FROM ${ARG_HEADERS})
endfunction()

find_package(fmt REQUIRED)
# Qt asks for this later, which before glibc 2.34 would change every flag at the second configuring.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
plateau_headers(plateau_standard_headers)
