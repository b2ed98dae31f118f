find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

plateau_target(plateau-gui PROGRAM FOLDERS . HEADERS plateau_qt_headers PRIVATE plateau_window plateau_flags)
plateau_build_quickly(plateau-gui)
# The window measures nothing itself: `plateau` is its worker.
add_dependencies(plateau-gui plateau)
