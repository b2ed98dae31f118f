#include "ui/panels/inspector.h"

#include "ui/common/widgets.h"
#include "ui/panels/details.h"
#include "ui/panels/findings_page.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace plateau::ui {

Inspector::Inspector(Workspace& workspace, QWidget* parent)
    : QWidget(parent), tabs_(tabBar("inspectorTabs")),
      details_(new Details(workspace.model(), workspace.insights())), findings_(new FindingsPage(workspace)) {
    setObjectName("inspector");
    setMinimumWidth(18 * em());
    tabs_->setExpanding(true);
    tabs_->addTab("Details");
    tabs_->addTab("Findings");
    auto* pages = new QStackedWidget;
    pages->addWidget(details_);
    pages->addWidget(findings_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, em() / 3, 0, 0);
    column->setSpacing(0);
    column->addWidget(tabs_);
    column->addWidget(rule(Qt::Horizontal));
    column->addWidget(pages, 1);
    connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
}

Inspector::Page Inspector::page() const {
    return static_cast<Page>(tabs_->currentIndex());
}

void Inspector::showPage(Page page) {
    tabs_->setCurrentIndex(static_cast<int>(page));
}

} // namespace plateau::ui
