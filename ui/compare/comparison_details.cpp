#include "ui/compare/comparison_details.h"

#include "core/analysis/data/cell_names.h"
#include "core/compare/phrases.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/compare/pair_table.h"
#include "ui/plots/canvas/glyphs.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <fmt/core.h>

namespace plateau::ui {
namespace {

/// A verdict on a plate of its colour on the map.
class VerdictLabel : public QLabel {
public:
    Change change = Change::neither;

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = Theme::current();
        const QColor fill = changeColour(change, theme).isValid() ? changeColour(change, theme)
                                                                  : changeColour(Change::same, theme);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(
            withAlpha(change == Change::same || change == Change::unclear ? theme.muted : fill, 0.5));
        painter.setBrush(withAlpha(fill, 0.28));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        const QRectF inner = QRectF(rect()).adjusted(0.7 * em(), 0, -0.7 * em(), 0);
        drawLabel(painter, inner, Qt::AlignLeft, text().section(", ", 0, 0), scaledFont(1.05, true),
                  theme.ink);
        drawLabel(painter, inner, Qt::AlignRight, text().section(", ", 1), scaledFont(1), theme.ink);
    }
};

QString asSentence(const std::string& text) {
    return text.empty() ? QString() : qs(toUpper(text.substr(0, 1)) + text.substr(1) + ".");
}

std::string behindSentence(const Tally& tally) {
    std::vector<std::string> pieces;
    std::size_t all = 0;
    for (std::size_t change = 0; change < tally.counts.size(); ++change) {
        all += tally.counts.at(change);
        if (tally.counts.at(change) > 0)
            pieces.push_back(
                fmt::format("{} {}", formatCount(tally.counts.at(change)), changeName.names.at(change)));
    }
    return all < 2
               ? ""
               : fmt::format("this cell holds {}: {}", formatCount(all, "configuration"), joinAsList(pieces));
}

} // namespace

ComparisonDetails::ComparisonDetails(ComparisonModel& model, QWidget* parent)
    : QWidget(parent), model_(model), name_(new ElidedLabel(QPalette::WindowText, 6)),
      verdict_(new VerdictLabel), reason_(new ElidedLabel(QPalette::PlaceholderText, 14)),
      facts_(new PairTable("comparedFacts")), differsHeading_(sectionHeading("What differs")),
      differences_(new PairTable("differences")), unrecorded_(new ElidedLabel(QPalette::PlaceholderText, 8)),
      sources_(pushButton("Show the source diff", "showSources")),
      position_(new ElidedLabel(QPalette::PlaceholderText)), steps_{pushButton("‹", "previousChange"),
                                                                    pushButton("›", "nextChange")} {
    name_->setObjectName("comparedName");
    name_->setFont(differsHeading_->font());
    verdict_->setObjectName("verdict");
    verdict_->setTextFormat(Qt::PlainText);
    verdict_->setFixedHeight(ems(2.2));
    verdict_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    reason_->setObjectName("verdictReason");

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(em(), em(), em(), 0);
    column->setSpacing(em() / 2);
    for (QWidget* part : std::initializer_list<QWidget*>{name_, verdict_, reason_, facts_, differsHeading_,
                                                         differences_, sources_, unrecorded_}) {
        if (part == differsHeading_)
            column->addSpacing(em());
        column->addWidget(part);
    }
    column->addStretch(1);
    auto* scroll = new QScrollArea;
    scroll->setWidget(page);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(em(), 0, em(), em() * 2 / 3);
    row->addWidget(position_, 1);
    for (const int direction : {-1, 1}) {
        QPushButton* step = steps_.at(direction < 0 ? 0 : 1);
        step->setFixedWidth(ems(2.8));
        step->setAccessibleName(direction < 0 ? "Previous change" : "Next change");
        step->setToolTip(step->accessibleName() + (direction < 0 ? " (P)" : " (N)") +
                         ": new failures, then losses, then gains");
        connect(step, &QPushButton::clicked, this,
                [this, direction] { model_.stepThroughChanges(direction); });
        row->addWidget(step);
    }
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins(0, 0, 0, 0);
    outer->addWidget(scroll, 1);
    outer->addLayout(row);
    setMinimumWidth(19 * em());

    connect(&model, &ComparisonModel::changed, this, &ComparisonDetails::showDifferences);
    connect(&model, &ComparisonModel::sourcesFound, this, &ComparisonDetails::showDifferences);
    connect(sources_, &QPushButton::clicked, this, &ComparisonDetails::sourcesWanted);
    connect(&model, &ComparisonModel::selectionChanged, this, &ComparisonDetails::showCell);
}

void ComparisonDetails::showCell() {
    const ComparisonScene* scene = model_.scene().get();
    if (scene == nullptr)
        return;
    const GroupComparison& group = scene->group();
    const ComparedCell* cell = model_.selectedCell();
    name_->setText(qs(oneLine(
        (cellNoun(group.grid(0)) == "tile" ? "Tile " : "") +
            (cell != nullptr ? comparedName(group, *cell) : cellName(group.grid(0), model_.selected())),
        400)));
    static_cast<VerdictLabel*>(verdict_)->change = cell != nullptr ? cell->change : Change::neither;
    verdict_->setText(cell == nullptr
                          ? "not tried"
                          : qs(changeName(cell->change)) +
                                (cell->judgement ? ", " + qs(changeInTime(*cell->judgement)) : ""));
    reason_->setText(cell == nullptr ? ""
                                     : (unbroken(qs(whySentence(group, *cell))) + " " +
                                        asSentence(verdictReason(group, *cell)) + " " +
                                        asSentence(behindSentence(scene->behind(model_.selected()))))
                                           .trimmed());
    reason_->setVisible(!reason_->text().isEmpty());
    facts_->setRows(cell != nullptr ? sideBySide(group, *cell) : std::vector<Difference>());

    const auto& changes = model_.changes();
    const auto at = static_cast<std::size_t>(std::ranges::find(changes, cell) - changes.begin());
    position_->setText(changes.empty()       ? "No changes"
                       : at < changes.size() ? qs(fmt::format("Change {} of {}", formatCount(at + 1),
                                                              formatCount(changes.size())))
                                             : qs(formatCount(changes.size(), "change")));
    for (QPushButton* step : steps_)
        step->setEnabled(!changes.empty());
}

void ComparisonDetails::showDifferences() {
    if (const ComparisonScene* scene = model_.scene().get()) {
        sources_->setVisible(!model_.sourceDiffs().empty());
        differences_->setRows(scene->comparison().differences);
        unrecorded_->setText(qs(unrecordedSentence(scene->comparison())));
    }
}

} // namespace plateau::ui
