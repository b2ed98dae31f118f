find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets PrintSupport Svg)
# The package named QCustomPlot is the Qt 5 build.
find_library(QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 REQUIRED)

plateau_library(plateau_plots FOLDERS common plots plots/canvas plots/heatmap plots/slices plots/charts plots/export
    PUBLIC plateau_compare Qt6::Widgets
    PRIVATE ${QCUSTOMPLOT_LIBRARY} Qt6::DBus Qt6::PrintSupport Qt6::Svg)
# Core has variables named `slots`.
target_compile_definitions(plateau_plots PUBLIC QT_NO_KEYWORDS PRIVATE QCUSTOMPLOT_USE_LIBRARY)
qt_add_resources(plateau_plots icons PREFIX /icons BASE ../resources/icons FILES ../resources/icons/plateau.svg)

plateau_library(plateau_window FOLDERS models panels dialogs compare export window
    PUBLIC plateau_plots plateau_store plateau_spec plateau_run)
# Wiring gains nothing from the optimiser, and most of its compile time would go there.
target_compile_options(plateau_window PRIVATE $<$<CONFIG:Release>:-Og>)

# Parsing Qt's headers is most of the work for each file, so several files share one pass.
set_target_properties(plateau_plots plateau_window PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
