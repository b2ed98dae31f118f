#include "ui/compare/code_diff_pane.h"

#include "ui/common/strings.h"
#include "ui/common/widgets.h"
#include "ui/compare/diff_view.h"

#include <QBoxLayout>

namespace plateau::ui {

CodeDiffPane::CodeDiffPane(ComparisonModel& model, QWidget* parent)
    : QWidget(parent), model_(model), summary_(paragraph()), text_(new DiffView("codeDiff")) {
    summary_->setObjectName("codeSummary");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(em() * 4 / 3, em() / 2, em() * 4 / 3, em());
    column->addWidget(summary_, 0, Qt::AlignTop);
    column->addWidget(text_, 1);
    connect(&model, &ComparisonModel::selectionChanged, this, &CodeDiffPane::follow);
}

void CodeDiffPane::showEvent(QShowEvent* /*event*/) {
    follow();
}

void CodeDiffPane::follow() {
    if (!model_.scene())
        asked_.reset();
    if (!isVisible() || !model_.scene())
        return;
    Both<std::string> hashes;
    for (const auto side : bothBuilds)
        if (const ComparedCell* cell = model_.selectedCell())
            hashes.at(side) = model_.scene()->group().factsOf(*cell, side).codeHash;
    if (std::exchange(asked_, hashes) == hashes)
        return;
    summary_->setText("Disassembling…");
    text_->clear();
    model_.diffCode([this](const CodeDiff& diff) {
        summary_->setText(qs(diff.summary) +
                          (diff.hunks.empty() ? "" : " Minus is the first build, and plus the second."));
        text_->setPlainText(qs(diff.hunks));
        text_->setVisible(!diff.hunks.empty());
    });
}

} // namespace plateau::ui
