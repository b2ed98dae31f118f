#include "ui/panels/inspector.h"

#include "core/analysis/explain/cells_to_inspect.h"
#include "core/analysis/plateau/edges.h"
#include "ui/common/widgets.h"
#include "ui/panels/counters_page.h"
#include "ui/panels/details.h"
#include "ui/panels/findings_page.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace plateau::ui {

Inspector::Inspector(Workspace& workspace, QWidget* parent)
    : QWidget(parent), model_(workspace.model()), tabs_(tabBar("inspectorTabs")),
      details_(new Details(workspace.model(), workspace.insights())), findings_(new FindingsPage(workspace)) {
    setObjectName("inspector");
    setMinimumWidth(18 * em());
    tabs_->setExpanding(true);
    tabs_->addTab("Details");
    tabs_->addTab("Counters");
    tabs_->addTab("Findings");
    auto* pages = new QStackedWidget;
    pages->addWidget(details_);
    pages->addWidget(new CountersPage(workspace));
    pages->addWidget(findings_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, em() / 3, 0, 0);
    column->setSpacing(0);
    column->addWidget(tabs_);
    column->addWidget(rule(Qt::Horizontal));
    column->addWidget(pages, 1);
    connect(tabs_, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    details_->onEdgeChosen([this](std::size_t edge) { showEdge(edge); });
}

void Inspector::showEdge(std::size_t edge) {
    const auto scene = model_.scene();
    const auto edges = scene ? tellingEdges(scene->reading()) : std::vector<const Edge*>();
    if (const Crossing* crossing =
            edge < edges.size() ? crossingToProfile(scene->reading(), *edges[edge]) : nullptr) {
        model_.select(scene->terrain().pointOf(*crossing->outside.configuration));
        showPage(Page::counters);
    }
}

void Inspector::showNextEdge() {
    const Reading& reading = model_.scene()->reading();
    const auto edges = tellingEdges(reading);
    const auto present = static_cast<std::size_t>(
        std::ranges::find(edges, edgeBefore(reading, model_.selectedRow())) - edges.begin());
    for (std::size_t step = 1; step <= edges.size() + 1; ++step)
        if (const std::size_t next = (present + step) % (edges.size() + 1);
            next < edges.size() && crossingToProfile(reading, *edges[next]) != nullptr)
            return showEdge(next);
}

Inspector::Page Inspector::page() const {
    return static_cast<Page>(tabs_->currentIndex());
}

void Inspector::showPage(Page page) {
    tabs_->setCurrentIndex(static_cast<int>(page));
}

} // namespace plateau::ui
