#include "ui/panels/status_line.h"

#include "core/report/wording.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QPushButton>

namespace plateau::ui {

StatusLine::StatusLine(SweepModel& model, QWidget* parent)
    : QWidget(parent), model_(model), caption_(new ElidedLabel(QPalette::PlaceholderText)),
      assumed_(new ElidedLabel(QPalette::PlaceholderText)), review_(pushButton("Review import…", "review")),
      rows_(pushButton("Show rows", "toggleRows")) {
    setFont(scaledFont(0.92));
    setFixedHeight(em() * 9 / 4);
    caption_->setObjectName("caption");
    assumed_->setObjectName("assumed");
    assumed_->setMaximumWidth(36 * em());
    for (QPushButton* button : {review_, rows_}) {
        button->setFlat(true);
        button->setFixedHeight(2 * em());
    }
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(em(), 0, em() / 3, 0);
    row->addWidget(caption_);
    row->addStretch(1);
    row->addSpacing(2 * em());
    row->addWidget(assumed_);
    row->addWidget(review_);
    row->addWidget(rows_);

    flashing_.setSingleShot(true);
    connect(&flashing_, &QTimer::timeout, this, &StatusLine::follow);
    connect(review_, &QPushButton::clicked, this, &StatusLine::previewWanted);
    connect(&model, &SweepModel::sceneChanged, this, &StatusLine::follow);
    connect(&model, &SweepModel::loadingChanged, this, &StatusLine::follow);
    follow();
}

void StatusLine::flash(const QString& message) {
    caption_->setText(message);
    caption_->setForegroundRole(QPalette::WindowText);
    flashing_.start(4000);
}

void StatusLine::offerRows(QAction& toggle) {
    rows_->setToolTip("The table of rows (" + toggle.shortcut().toString() + ")");
    connect(rows_, &QPushButton::clicked, &toggle, &QAction::trigger);
    connect(&toggle, &QAction::toggled, this,
            [this](bool shown) { rows_->setText(shown ? "Hide rows" : "Show rows"); });
}

void StatusLine::setComparisonCaption(std::optional<QString> text) {
    if (std::exchange(comparison_, std::move(text)) != comparison_)
        follow();
}

void StatusLine::follow() {
    rows_->setVisible(model_.scene() && !comparison_);
    QStringList assumptions;
    for (const Warning& warning : model_.warnings())
        if (warning.code == "assumed" && !comparison_)
            assumptions << qs(warning.message);
    assumed_->setText(assumptions.join(' '));
    review_->setVisible(!comparison_ && model_.origin() && !model_.origin()->source.isDatabase);
    if (flashing_.isActive())
        return;
    const auto grid = model_.scene() ? model_.scene()->analysis().grid : nullptr;
    if (!grid || std::exchange(captioned_, grid).lock() != grid)
        gridCaption_ = grid ? qs(caption(*grid)) : "";
    caption_->setForegroundRole(QPalette::PlaceholderText);
    caption_->setText(comparison_ ? *comparison_ : model_.loading() ? "Reading…" : gridCaption_);
}

} // namespace plateau::ui
