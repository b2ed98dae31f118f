find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets Test)

file(GLOB headers CONFIGURE_DEPENDS *_tests.h)
plateau_target(plateau-ui-tests PROGRAM HEADERS plateau_qt_headers FOLDERS .
    PRIVATE plateau_window plateau_test_support Qt6::DBus Qt6::Test)
target_sources(plateau-ui-tests PRIVATE ${headers} fixture.h)
plateau_build_quickly(plateau-ui-tests)
set_target_properties(plateau-ui-tests PROPERTIES AUTOMOC ON)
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

# A benchmark, built only when asked for: docs/benchmarks.md.
add_executable(plateau-window-bench EXCLUDE_FROM_ALL ../bench/window_speed.cpp ../bench/made_up_space.cpp)
target_link_libraries(plateau-window-bench PRIVATE plateau_window)
