# Builds with the environment that scripts/toolchain.sh makes in build/portable, and with nothing of this machine's.
get_filename_component(PLATEAU_PORTABLE ${CMAKE_CURRENT_LIST_DIR}/../build/portable ABSOLUTE)
set(prefix ${PLATEAU_PORTABLE}/conda)

set(CMAKE_C_COMPILER ${prefix}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${prefix}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_FIND_ROOT_PATH ${prefix} ${prefix}/x86_64-conda-linux-gnu/sysroot)
list(APPEND CMAKE_PREFIX_PATH ${prefix})
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${prefix}/lib/pkgconfig)
unset(ENV{PKG_CONFIG_PATH})

# C++20 needs a newer libstdc++ than the oldest systems have. The programs hide their copy, since the kernels that
# they load are built for the system's.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -Wl,--exclude-libs,libstdc++.a -Wl,--as-needed -Wl,-rpath-link,${prefix}/lib")
