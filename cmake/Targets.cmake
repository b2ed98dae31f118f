# A static library of every .cpp in FOLDERS. PUBLIC and PRIVATE name what it links.
function(plateau_library name)
    cmake_parse_arguments(ARG "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC plateau_settings ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()
