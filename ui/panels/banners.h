#pragma once

#include <QWidget>

#include <functional>

class QVBoxLayout;

namespace plateau::ui {

struct Notice {
    enum class Level : std::uint8_t { error, warning, note };

    Level level = Level::warning;
    QString text;
    /// The label of its button, if it has one.
    QString remedy;
    std::function<void()> act;
    /// What the button will do.
    QString tip;
};

/// Inline notices above the plots. Warnings take one line between them until the user asks for all.
class Banners : public QWidget {
public:
    explicit Banners(QWidget* parent = nullptr);

    /// The warnings of the sweep on show, weightiest first.
    void setWarnings(std::vector<Notice> warnings);
    /// How the user's last action went. It replaces the one before, and stays until it is dismissed.
    void report(Notice notice);
    void clearReport();

    const std::vector<Notice>& warnings() const { return warnings_; }
    const std::optional<Notice>& lastReport() const { return report_; }

private:
    void rebuild();
    void addBanner(const Notice& notice, int lines, QWidget* trailing, const std::function<void()>& act);

    QVBoxLayout* column_;
    std::vector<Notice> warnings_;
    std::optional<Notice> report_;
    bool expanded_ = false;
};

} // namespace plateau::ui
