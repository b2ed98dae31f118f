# Built as programs only where libFuzzer instruments the libraries (the `fuzz` preset). Elsewhere they are
# still compiled, so that they cannot fall behind the code.
foreach(target table spec)
    if(PLATEAU_SANITIZE MATCHES "fuzzer")
        add_executable(${target}_fuzzer ${target}_fuzzer.cpp)
        target_link_options(${target}_fuzzer PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${target}_fuzzer OBJECT ${target}_fuzzer.cpp)
    endif()
endforeach()
target_link_libraries(table_fuzzer PRIVATE plateau_formats)
target_link_libraries(spec_fuzzer PRIVATE plateau_spec)
