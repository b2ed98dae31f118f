find_package(CLI11 REQUIRED)

plateau_target(plateau_flags FOLDERS . PUBLIC plateau_compare plateau_store PRIVATE CLI11::CLI11)

plateau_target(plateau PROGRAM FOLDERS commands PRIVATE plateau_flags plateau_gpu plateau_report plateau_run)
# Where a wheel, the bundle and a copy on another host keep its libraries. The old kind of path serves theirs too.
set_target_properties(plateau PROPERTIES BUILD_RPATH $ORIGIN/../lib/plateau INSTALL_RPATH $ORIGIN/../lib/plateau)
target_link_options(plateau PRIVATE LINKER:--disable-new-dtags)
plateau_build_quickly(plateau_flags plateau)
