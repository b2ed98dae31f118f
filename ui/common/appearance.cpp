#include "ui/common/appearance.h"

#include "ui/common/flat_style.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"

#include <QApplication>
#include <QPainter>
#include <QSettings>
#include <QSvgRenderer>
#include <QToolTip>

namespace plateau::ui {
namespace {

QPalette paletteOf(const Theme& theme) {
    const QColor button = theme.isDark ? mix(theme.chrome, theme.ink, 0.06) : theme.paper;
    QPalette palette(button, theme.chrome);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.ink);
        palette.setColor(QPalette::Disabled, role, mix(theme.muted, theme.chrome, 0.35));
    }
    palette.setColor(QPalette::Base, theme.paper);
    palette.setColor(QPalette::AlternateBase, theme.chrome);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::BrightText, theme.danger);
    palette.setColor(QPalette::Mid, theme.line);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::Highlight, Theme::light().accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::ToolTipBase, theme.isDark ? theme.line : theme.ink);
    palette.setColor(QPalette::ToolTipText, Qt::white);
    return palette;
}

/// Rendered here, so that it needs no image plugin.
QIcon applicationIcon() {
    QSvgRenderer svg(QString(":/icons/plateau.svg"));
    QIcon icon;
    for (const int size : {32, 128, 256}) {
        QPixmap pixmap(size, size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        svg.render(&painter);
        painter.end();
        icon.addPixmap(pixmap);
    }
    return icon;
}

Appearance desktopAppearance = Appearance::system;

void applyPalette(Appearance appearance) {
    if (appearance == Appearance::system)
        appearance = desktopAppearance;
    // An empty palette brings the platform's own back, which says whether the desktop is dark.
    QApplication::setPalette(QPalette());
    const Theme& theme = appearance == Appearance::system ? Theme::current()
                         : appearance == Appearance::dark ? Theme::dark()
                                                          : Theme::light();
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(paletteOf(theme));
}

} // namespace

void dressApplication() {
    QApplication::setOrganizationName("plateau");
    QApplication::setApplicationName("plateau");
    QApplication::setStyle(makeFlatStyle());
    QApplication::setWindowIcon(applicationIcon());
    applyPalette(savedAppearance());
}

void setAppearance(Appearance appearance) {
    QSettings().setValue("appearance", qs(appearanceName(appearance)));
    applyPalette(appearance);
}

void setDesktopAppearance(Appearance appearance) {
    desktopAppearance = appearance;
    refreshAppearance();
}

void refreshAppearance() {
    applyPalette(savedAppearance());
}

Appearance savedAppearance() {
    return appearanceName.parse(QSettings().value("appearance").toString().toStdString())
        .value_or(Appearance::system);
}

} // namespace plateau::ui
