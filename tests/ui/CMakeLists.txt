find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets Test)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS *_tests.h)
add_executable(plateau-ui-tests ${sources} ${headers} fixture.h)
target_link_libraries(plateau-ui-tests PRIVATE plateau_window plateau_test_support Qt6::DBus Qt6::Test)
target_compile_options(plateau-ui-tests PRIVATE -O0)
set_target_properties(plateau-ui-tests PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)
add_dependencies(plateau-ui-tests plateau plateau-gui)

# One CTest entry for each test function that a header declares.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
    file(STRINGS ${header} declarations REGEX "^    void [a-zA-Z]+\\(\\)")
    list(TRANSFORM declarations REPLACE " *void ([a-zA-Z]+).*" "\\1")
    list(APPEND functions ${declarations})
endforeach()
foreach(name IN LISTS functions)
    add_test(NAME Window.${name} COMMAND plateau-ui-tests ${name})
    set_tests_properties(Window.${name} PROPERTIES
        ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIP +:")
endforeach()
set_tests_properties(Window.sweepsOnTheGpu PROPERTIES LABELS gpu)

# A benchmark, built only when asked for: docs/window.md.
add_executable(plateau-window-bench EXCLUDE_FROM_ALL ../bench/window_speed.cpp)
target_link_libraries(plateau-window-bench PRIVATE plateau_window)
