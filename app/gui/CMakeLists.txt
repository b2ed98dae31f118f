find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(plateau-gui ${sources})
target_link_libraries(plateau-gui PRIVATE plateau_window plateau_flags)
# Qt's headers are parsed once for all of them, and nothing here is worth optimising.
set_target_properties(plateau-gui PROPERTIES UNITY_BUILD ON)
target_compile_options(plateau-gui PRIVATE -O0)
# The window measures nothing itself: `plateau` is its worker.
add_dependencies(plateau-gui plateau)
