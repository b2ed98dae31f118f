#include "ui/common/desktop_scheme.h"

#include "ui/common/appearance.h"

#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>

namespace plateau::ui {
namespace {

const char* const portalGroup = "org.freedesktop.appearance";
const char* const portalKey = "color-scheme";

} // namespace

DesktopScheme::DesktopScheme() {
    // Without an address, as over ssh, the library would start a bus of its own.
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;
    QDBusConnection bus = QDBusConnection::sessionBus();
    auto question =
        QDBusMessage::createMethodCall("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
                                       "org.freedesktop.portal.Settings", "Read");
    // The slot's parameters are looked up by name.
    qRegisterMetaType<QDBusVariant>();
    bus.connect({}, question.path(), question.interface(), "SettingChanged", this,
                SLOT(settingChanged(QString, QString, QDBusVariant)));
    question << QString(portalGroup) << QString(portalKey);
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid())
            settingChanged(portalGroup, portalKey, reply.value());
    });
}

void DesktopScheme::settingChanged(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group != portalGroup || key != portalKey)
        return;
    // `Read` wraps its answer twice.
    QVariant plain = value.variant();
    if (plain.canConvert<QDBusVariant>())
        plain = plain.value<QDBusVariant>().variant();
    const uint scheme = plain.toUInt();
    setDesktopAppearance(scheme == 1   ? Appearance::dark
                         : scheme == 2 ? Appearance::light
                                       : Appearance::system);
}

} // namespace plateau::ui
