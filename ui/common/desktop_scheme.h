#pragma once

#include <QObject>

class QDBusVariant;

namespace plateau::ui {

/// Passes on the desktop's wish for light or dark as it changes. Qt 6.4 learns it only through some platform
/// themes, whereas the settings portal tells on GNOME, KDE and others alike. Without a portal it does
/// nothing.
class DesktopScheme : public QObject {
    Q_OBJECT

public:
    DesktopScheme();

private Q_SLOTS:
    void settingChanged(const QString& group, const QString& key, const QDBusVariant& value);
};

} // namespace plateau::ui
