#pragma once

// Text between core, which speaks UTF-8, and Qt, which takes some strings for markup.

#include <QString>

#include <filesystem>
#include <string_view>

namespace plateau::ui {

inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline std::filesystem::path toPath(const QString& text) {
    return text.toStdString();
}

/// Tooltips guess whether their text is HTML. This one shows `text` as it is, whatever it holds.
inline QString plainTip(const QString& text) {
    if (text.isEmpty())
        return {};
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// Core's advice names flags, and the window has choosers for some of them.
inline QString inWindowWords(QString text) {
    return text.replace(" with --where", " under Others")
        .replace(" with --axes", "")
        .replace(" (--resume)", "")
        .replace(" (without --resume)", "")
        .replace(" with --elements", " in the View menu");
}

/// Keeps a line from breaking before a per cent sign or a unit of time, or beside an equals sign.
inline QString unbroken(QString text) {
    return text.replace(" ms", "\u00a0ms")
        .replace(" µs", "\u00a0µs")
        .replace(" %", "\u00a0%")
        .replace(" = ", "\u00a0=\u00a0");
}

/// Buttons and menus take an ampersand for a mnemonic.
inline QString withoutMnemonic(QString text) {
    return text.replace('&', "&&");
}

} // namespace plateau::ui
