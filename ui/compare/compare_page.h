#pragma once

#include "ui/compare/comparison_model.h"
#include "ui/export/export_subject.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace plateau::ui {

class Banners;
class ComparisonBar;
class ComparisonDetails;
class ComparisonView;
class DiffView;

/// Two builds side by side, with choosers, headline, banners, figure and details of its own.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    explicit ComparePage(QWidget* parent = nullptr);

    /// The same origin twice is one sweep that measured two builds together. A live sweep is followed.
    void open(const Origin& first, const Origin& second) { model_->open({first, second}); }
    void clear() { model_->close(); }
    ComparisonModel& model() { return *model_; }
    /// For the outcome of the user's last action, such as an export.
    Banners& banners() { return *banners_; }
    /// Puts a widget, such as the export button, at the end of the row of choosers.
    void addToBar(QWidget* widget);

    /// Null while it loads, and where the sweeps are refused. The next two need one.
    std::shared_ptr<const Comparison> comparison() const;
    /// What is on show, for an export.
    ExportSubject subject() const;
    /// Device, shape, builds and so on, for a status line.
    QString caption() const;

Q_SIGNALS:
    void changed();
    /// A sweep could not be read.
    void failed(const QString& message);

private:
    void follow();
    void followGroups(const ComparisonScene& scene);
    void showNotices();
    void showSources();
    void showTab();

    ComparisonModel* model_;
    ComparisonBar* bar_;
    QHBoxLayout* barRow_;
    QTabBar* tabs_;
    QComboBox* group_;
    QLabel* headline_;
    QLabel* subline_;
    Banners* banners_;
    ComparisonView* view_;
    QStackedWidget* stage_;
    DiffView* sources_;
    ComparisonDetails* details_;
};

} // namespace plateau::ui
