#include "ui/compare/compare_page.h"

#include "core/compare/phrases.h"

#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/compare/code_diff_pane.h"
#include "ui/compare/comparison_bar.h"
#include "ui/compare/comparison_details.h"
#include "ui/compare/comparison_export.h"
#include "ui/compare/comparison_view.h"
#include "ui/compare/diff_view.h"
#include "ui/panels/banners.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include <algorithm>
#include <fmt/core.h>

namespace plateau::ui {
namespace {

/// The tabs before it are the first three kinds of figure.
constexpr int codeTab = 3;
constexpr int sourceTab = 4;

/// A banner whose button changes the options.
template <typename Edit>
Notice noticeWithEdit(ComparisonModel& model, Notice::Level level, const QString& text, const QString& button,
                      Edit edit) {
    return {level, text, button, [&model, edit] {
                CompareOptions options = model.options();
                edit(options);
                model.setOptions(options);
            }};
}

void addRemedyNotices(ComparisonModel& model, const Refusal::Remedies& remedies,
                      std::vector<Notice>& notices) {
    const auto offer = [&](const QString& text, const std::string& button, const auto& edit) {
        notices.push_back(noticeWithEdit(model, Notice::Level::note, text, qs(oneLine(button, 48)), edit));
    };
    if (remedies.force)
        offer("The ratios would then show more than what the builds changed.", "Compare anyway",
              [](CompareOptions& options) { options.force = true; });
    if (const auto& names = remedies.ignore; !names.empty())
        offer("If that is the very thing that was changed, cells can be paired without it.",
              "Ignore " + joinAsList(names), [names](CompareOptions& options) {
                  options.ignored.insert(options.ignored.end(), names.begin(), names.end());
              });
    for (const Pin& pin : remedies.pins)
        offer("Compare only the rows with this value.", "Use " + pin.name + " = " + pin.value.text(),
              [pin](CompareOptions& options) { options.view.pins.push_back(pin); });
}

/// What the user waived or narrowed to make the two comparable.
std::string waiversOf(const CompareOptions& options) {
    std::vector<std::string> pieces;
    if (options.force)
        pieces.emplace_back("although they measure different work");
    if (!options.ignored.empty())
        pieces.push_back("without " + joinAsList(options.ignored));
    for (const Pin& pin : options.view.pins)
        pieces.push_back("only at " + pin.name + " = " + pin.value.text());
    return pieces.empty() ? "" : "Compared " + joinAsList(pieces) + ".";
}

} // namespace

ComparePage::ComparePage(QWidget* parent)
    : QWidget(parent), model_(new ComparisonModel(this)), bar_(new ComparisonBar(*model_)),
      barRow_(new QHBoxLayout), tabs_(tabBar("comparedKinds")), group_(comboBox("comparedGroup", 8)),
      headline_(new ElidedLabel(QPalette::WindowText, 2)),
      subline_(new ElidedLabel(QPalette::PlaceholderText, 3)), banners_(new Banners),
      view_(new ComparisonView(*model_)), stage_(new QStackedWidget), sources_(new DiffView("sourceDiff")),
      details_(new ComparisonDetails(*model_)) {
    setObjectName("comparePage");
    headline_->setObjectName("comparedHeadline");
    headline_->setFont(scaledFont(1.45, true));
    subline_->setObjectName("comparedSubline");
    banners_->setObjectName("comparedBanners");
    group_->setAccessibleName("Group");
    group_->setToolTip("Rows of different kernels, shapes or devices never share a plot");
    for (const char* title : {"Overview", "Heatmaps", "Slices", "Machine code", "Source"})
        tabs_->addTab(title);
    tabs_->setAccessibleName("Figure");
    stage_->addWidget(view_);
    stage_->addWidget(new CodeDiffPane(*model_));
    stage_->addWidget(sources_);

    auto* choosers = new QHBoxLayout;
    choosers->addWidget(tabs_, 0, Qt::AlignLeft);
    choosers->addStretch(1);
    choosers->addWidget(group_, 100);
    auto* words = new QVBoxLayout;
    words->setContentsMargins(em() * 4 / 3, em() / 3, em() * 4 / 3, em() / 4);
    words->setSpacing(em() / 4);
    words->addLayout(choosers);
    for (QWidget* part : std::initializer_list<QWidget*>{headline_, subline_, banners_})
        words->addWidget(part);
    auto* sheet = new QWidget;
    sheet->setAutoFillBackground(true);
    sheet->setBackgroundRole(QPalette::Base);
    auto* column = new QVBoxLayout(sheet);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(words);
    column->addWidget(stage_, 1);
    QSplitter* split = splitter("comparedSplit", Qt::Horizontal, {sheet, details_}, sheet);
    split->setSizes({60 * em(), 22 * em()});

    barRow_->setContentsMargins(em(), 0, em(), 0);
    barRow_->addStrut(toolRowHeight());
    barRow_->addWidget(bar_, 1);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->setSpacing(0);
    outer->addLayout(barRow_);
    outer->addWidget(rule(Qt::Horizontal));
    outer->addWidget(split, 1);
    setFocusProxy(view_);
    view_->setFocus();

    connect(tabs_, &QTabBar::currentChanged, this, &ComparePage::showTab);
    connect(group_, &QComboBox::activated, this,
            [this] { model_->setGroup(group_->currentData().toUInt()); });
    connect(model_, &ComparisonModel::changed, this, &ComparePage::follow);
    connect(model_, &ComparisonModel::sourcesFound, this, &ComparePage::showSources);
    connect(details_, &ComparisonDetails::sourcesWanted, this, [this] { tabs_->setCurrentIndex(sourceTab); });
    connect(model_, &ComparisonModel::failed, this, &ComparePage::failed);
    follow();
}

void ComparePage::addToBar(QWidget* widget) {
    barRow_->addWidget(widget);
}

void ComparePage::showSources() {
    QString text;
    for (const auto& [title, hunks] : model_->sourceDiffs())
        text += qs(fmt::format("@@@ {}\n{}\n", title, hunks));
    if (text != sources_->toPlainText())
        sources_->setPlainText(text);
    tabs_->setTabVisible(sourceTab, !text.isEmpty());
}

void ComparePage::showTab() {
    stage_->setCurrentIndex(model_->scene() ? std::max(0, tabs_->currentIndex() - codeTab + 1) : 0);
    if (tabs_->currentIndex() < codeTab)
        view_->setKind(static_cast<FigureKind>(tabs_->currentIndex()));
}

void ComparePage::follow() {
    const ComparisonScene* scene = model_->scene().get();
    const auto& obstacle = model_->obstacle();
    tabs_->setVisible(scene != nullptr);
    details_->setVisible(scene != nullptr);
    group_->setVisible(scene != nullptr && scene->comparison().groups.size() > 1);
    headline_->setContentsMargins(0, scene != nullptr ? 0 : em(), 0, 0);
    if (scene != nullptr) {
        const GroupComparison& group = scene->group();
        const QString text = qs(comparisonHeadline(group));
        headline_->setText(scene->comparison().running ? "So far: " + text.left(1).toLower() + text.mid(1)
                                                       : text);
        subline_->setText(qs(comparisonSubline(scene->comparison(), group)));
        followGroups(*scene);
        showSources();
        tabs_->setTabVisible(codeTab, std::ranges::any_of(group.cells, [&](const ComparedCell& cell) {
                                 return !group.factsOf(cell, 0).codeHash.empty() ||
                                        !group.factsOf(cell, 1).codeHash.empty();
                             }));
        if (!tabs_->isTabVisible(tabs_->currentIndex()))
            tabs_->setCurrentIndex(0);
    } else if (obstacle && obstacle->waiting) {
        headline_->setText("Nothing to compare yet");
        subline_->setText("Cells appear as soon as both builds have been timed in them.");
    } else if (obstacle) {
        headline_->setText("These sweeps cannot be compared as they are");
        subline_->setText(obstacle->reason.left(1).toUpper() + obstacle->reason.mid(1) + ".");
    } else {
        headline_->setText(model_->origins() ? "Comparing…" : "");
        subline_->clear();
    }
    showTab();
    showNotices();
    Q_EMIT changed();
}

void ComparePage::followGroups(const ComparisonScene& scene) {
    QList<std::pair<QString, QString>> entries;
    int widest = 0;
    for (const GroupComparison& group : scene.comparison().groups) {
        std::string text = oneLine(group.title, 120);
        for (const Change change : {Change::slower, Change::newlyFails, Change::faster})
            if (group.tally[change] > 0)
                text += fmt::format(" · {} {}", formatCount(group.tally[change]), changeName(change));
        entries.emplace_back(qs(text), QString::number(entries.size()));
        if (entries.size() <= 50)
            widest = std::max(widest, fontMetrics().horizontalAdvance(entries.back().first));
    }
    setEntries(*group_, entries, QString::number(scene.groupIndex()));
    group_->setMaximumWidth(std::clamp(widest + 4 * em(), 10 * em(), 48 * em()));
}

void ComparePage::showNotices() {
    std::vector<Notice> notices;
    if (model_->obstacle())
        addRemedyNotices(*model_, model_->obstacle()->remedies, notices);
    for (const Warning& warning :
         model_->scene() ? model_->scene()->comparison().warnings : std::vector<Warning>()) {
        // The headline says the one, and each sweep's own page the other.
        if (warning.code == "running" || warning.code == "assumed")
            continue;
        Notice& notice = notices.emplace_back(Notice{.text = qs(warning.message)});
        if (warning.code == "no_spread")
            notice = {.text =
                          notice.text.section(". ", 0, 0) + ". If you know how much repeats vary, state it.",
                      .remedy = "State a spread",
                      .act = [this] { bar_->focusSpread(); }};
    }
    if (const std::string waivers = waiversOf(model_->options()); !waivers.empty())
        notices.push_back(
            noticeWithEdit(*model_, Notice::Level::note, qs(waivers), "Undo", [](CompareOptions& options) {
                options.force = false;
                options.ignored.clear();
                options.view.pins.clear();
            }));
    banners_->setWarnings(std::move(notices));
}

std::shared_ptr<const Comparison> ComparePage::comparison() const {
    return model_->scene() ? model_->scene()->sharedComparison() : nullptr;
}

ExportSubject ComparePage::subject() const {
    return comparisonSubject(model_->scene(), view_->look(), *model_->origins());
}

QString ComparePage::caption() const {
    return qs(comparisonCaption(*comparison(), model_->scene()->group()));
}

} // namespace plateau::ui
