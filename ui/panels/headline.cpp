#include "ui/panels/headline.h"

#include "core/report/wording.h"
#include "core/support/text.h"
#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/panels/view_bar.h"

#include <QBoxLayout>
#include <QComboBox>

namespace plateau::ui {

Headline::Headline(SweepModel& model, QWidget* parent)
    : QWidget(parent), model_(model), headline_(new ElidedLabel(QPalette::WindowText, 2)),
      subline_(new ElidedLabel(QPalette::PlaceholderText, 2)), groupRow_(new QWidget),
      group_(comboBox("group", 40)), groupCount_(plainLabel({}, QPalette::PlaceholderText)) {
    headline_->setObjectName("headline");
    headline_->setFont(scaledFont(1.55, true));
    subline_->setObjectName("subline");
    subline_->setFont(scaledFont(1.08));

    QLabel* name = plainLabel("&Group", QPalette::PlaceholderText);
    name->setBuddy(group_);
    group_->setToolTip("Rows of different kernels, shapes, devices or builds never share a plot");
    auto* row = new QHBoxLayout(groupRow_);
    row->setContentsMargins(0, 0, 0, em() / 4);
    row->addWidget(name);
    row->addWidget(group_);
    row->addWidget(groupCount_, 1);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(em() / 4);
    column->addWidget(groupRow_);
    column->addWidget(headline_);
    column->addWidget(subline_);

    connect(group_, &QComboBox::activated, this, [this](int index) { model_.setGroup(index); });
    connect(&model, &SweepModel::sceneChanged, this, &Headline::follow);
}

void Headline::follow() {
    const Scene* scene = model_.scene().get();
    const auto& digest = model_.digest();
    groupRow_->setVisible(scene != nullptr && digest->groups().size() > 1);
    if (scene == nullptr) {
        const bool running = digest->sweep().state == SweepState::running;
        headline_->setText(running                    ? "Nothing is measured yet"
                           : digest->groups().empty() ? "This sweep has no rows"
                                                      : "This sweep cannot be drawn");
        subline_->setText(running ? "Cells appear as soon as the first of them has been built and timed."
                                  : "");
        return;
    }
    QString text = qs(headline(scene->grid(), scene->reading()));
    if (digest->sweep().state == SweepState::running && scene->reading().best)
        text = "So far: " + text.left(1).toLower() + text.mid(1);
    headline_->setText(text);
    subline_->setText(qs(subline(scene->grid(), scene->reading())));
    if (std::exchange(listed_, digest) != digest) {
        QList<std::pair<QString, QString>> entries;
        for (std::size_t i = 0; i < digest->groups().size(); ++i)
            entries.emplace_back(qs(oneLine(groupTitle(*digest, i))), QString::number(i));
        setEntries(*group_, entries, {});
        groupCount_->setText("one of " + qs(formatCount(digest->groups().size())));
    }
    group_->setCurrentIndex(static_cast<int>(scene->grid().groupIndex()));
}

} // namespace plateau::ui
