#include "ui/models/memory.h"

#include "core/support/error.h"
#include "core/support/hash.h"
#include "ui/common/strings.h"

#include <QSettings>

namespace plateau::ui {
namespace {

constexpr qsizetype mostRecentFiles = 10;
constexpr qsizetype mostRememberedViews = 100;

/// Puts `entry` first in a stored list, and returns those that no longer fit.
QStringList moveToFront(QSettings& settings, const char* key, const QString& entry, qsizetype limit) {
    QStringList list = settings.value(key).toStringList();
    list.removeAll(entry);
    list.prepend(entry);
    settings.setValue(key, list.mid(0, limit));
    return list.mid(limit);
}

QString viewGroupOf(const Origin& origin) {
    const Source& source = origin.source;
    return "view-" + qs(hashOfParts({source.file, std::to_string(source.sweep), source.build}).substr(0, 16));
}

std::vector<std::string> storedTexts(const QSettings& settings, const char* key) {
    std::vector<std::string> texts;
    for (const QString& text : settings.value(key).toStringList())
        texts.push_back(text.toStdString());
    return texts;
}

void storeTexts(QSettings& settings, const char* key, const std::vector<std::string>& texts) {
    QStringList list;
    for (const auto& text : texts)
        list << qs(text);
    if (!list.isEmpty())
        settings.setValue(key, list);
}

} // namespace

QStringList recentFiles() {
    return QSettings().value("recentFiles").toStringList();
}

void noteRecentFile(const std::filesystem::path& file) {
    QSettings settings;
    moveToFront(settings, "recentFiles", qs(file.string()), mostRecentFiles);
}

void clearRecentFiles() {
    QSettings().remove("recentFiles");
}

std::optional<Choices> recallChoices(const Origin& origin) {
    QSettings settings;
    settings.beginGroup(viewGroupOf(origin));
    const double tolerance = settings.value("tolerance").toDouble();
    if (!(tolerance > 0 && tolerance <= cliffLoss))
        return std::nullopt;
    const auto text = [&](const char* key) { return settings.value(key).toString().toStdString(); };
    Choices choices;
    choices.view.axes = storedTexts(settings, "axes");
    choices.view.collapse = collapseName.parse(text("hidden"));
    choices.view.metric = text("metric");
    choices.view.tolerance = tolerance;
    const auto pins = storedTexts(settings, "pins");
    for (std::size_t i = 0; i + 1 < pins.size(); i += 2)
        choices.view.pins.push_back({pins[i], Value::parse(pins[i + 1])});
    choices.arrangement = {text("x"), text("y"), text("panels")};
    choices.colour = text("colour");
    choices.kind = figureKindName.parse(text("kind"));
    choices.view.sizeAxis = text("sizeAxis");
    if (const double elements = settings.value("elements").toDouble(); elements > 0)
        choices.view.elements = elements;
    try {
        for (const auto& line : storedTexts(settings, "rules"))
            choices.view.rules.push_back(parseRule(line));
    } catch (const Error&) {
        return std::nullopt;
    }
    if (settings.contains("group"))
        choices.group = settings.value("group").toUInt();
    return choices;
}

void rememberChoices(const Origin& origin, const Choices& choices) {
    QSettings settings;
    const QString group = viewGroupOf(origin);
    for (const QString& old : moveToFront(settings, "views", group, mostRememberedViews))
        if (old.startsWith("view-"))
            settings.remove(old);
    settings.remove(group);
    settings.beginGroup(group);
    storeTexts(settings, "axes", choices.view.axes);
    std::vector<std::string> pins;
    for (const Pin& pin : choices.view.pins)
        pins.insert(pins.end(), {pin.name, pin.value.text()});
    storeTexts(settings, "pins", pins);
    std::vector<std::string> rules(choices.view.rules.size());
    std::ranges::transform(choices.view.rules, rules.begin(), ruleLine);
    storeTexts(settings, "rules", rules);
    if (choices.view.elements)
        settings.setValue("elements", *choices.view.elements);
    const std::initializer_list<std::pair<const char*, std::string_view>> texts{
        {"hidden", choices.view.collapse ? collapseName(*choices.view.collapse) : ""},
        {"metric", choices.view.metric},
        {"x", choices.arrangement.x},
        {"y", choices.arrangement.y},
        {"panels", choices.arrangement.panels},
        {"colour", choices.colour},
        {"sizeAxis", choices.view.sizeAxis},
        {"kind", choices.kind ? figureKindName(*choices.kind) : ""}};
    for (const auto& [key, text] : texts)
        settings.setValue(key, qs(text));
    settings.setValue("tolerance", choices.view.tolerance);
    if (choices.group)
        settings.setValue("group", static_cast<uint>(*choices.group));
}

} // namespace plateau::ui
