find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets PrintSupport Svg)
# The package named QCustomPlot is the Qt 5 build.
find_library(QCUSTOMPLOT_LIBRARY NAMES QCustomPlotQt6 qcustomplot-qt6 REQUIRED)

plateau_headers(plateau_qt_headers LINK Qt6::Widgets
    INCLUDE <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QPainter> <QPushButton> <QWidget>)
target_compile_definitions(plateau_qt_headers PRIVATE QT_NO_KEYWORDS)

plateau_target(plateau_plots HEADERS plateau_qt_headers FOLDERS common plots plots/canvas plots/heatmap plots/slices plots/charts plots/export
    PUBLIC plateau_compare Qt6::Widgets
    PRIVATE ${QCUSTOMPLOT_LIBRARY} Qt6::DBus Qt6::PrintSupport Qt6::Svg)
# Core has variables named `slots`.
target_compile_definitions(plateau_plots PUBLIC QT_NO_KEYWORDS PRIVATE QCUSTOMPLOT_USE_LIBRARY)
qt_add_resources(plateau_plots icons PREFIX /icons BASE ../resources/icons FILES ../resources/icons/plateau.svg)

plateau_target(plateau_window HEADERS plateau_qt_headers FOLDERS models panels dialogs compare export window
    PUBLIC plateau_plots plateau_store plateau_spec plateau_run)
plateau_build_quickly(plateau_window)
set_target_properties(plateau_plots plateau_window PROPERTIES AUTOMOC ON)
