#include "ui/panels/banners.h"

#include "ui/common/strings.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

#include <algorithm>

namespace plateau::ui {
namespace {

class BannerPlate : public QWidget {
public:
    explicit BannerPlate(Notice::Level level) : level_(level) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = Theme::current();
        const QColor tone = level_ == Notice::Level::error     ? theme.danger
                            : level_ == Notice::Level::warning ? Theme::dark().caution
                                                               : theme.accent;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(withAlpha(tone, 0.4));
        painter.setBrush(withAlpha(tone, 0.12));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

        const QRectF badge(0.7 * em(), height() / 2.0 - 0.6 * em(), 1.2 * em(), 1.2 * em());
        painter.setPen(Qt::NoPen);
        painter.setBrush(level_ == Notice::Level::warning ? theme.caution : tone);
        painter.drawEllipse(badge);
        painter.setPen(theme.paper);
        painter.setFont(scaledFont(0.85, true));
        painter.drawText(badge, Qt::AlignCenter, level_ == Notice::Level::note ? "i" : "!");
    }

private:
    Notice::Level level_;
};

} // namespace

Banners::Banners(QWidget* parent) : QWidget(parent), column_(new QVBoxLayout(this)) {
    setObjectName("banners");
    column_->setContentsMargins(0, 0, 0, 0);
    column_->setSpacing(em() / 3);
    hide();
}

void Banners::setWarnings(std::vector<Notice> warnings) {
    // Rebuilding at every tick of a live sweep would pull a button from under the mouse.
    const bool same = std::ranges::equal(warnings, warnings_, [](const Notice& a, const Notice& b) {
        return a.text == b.text && a.remedy == b.remedy && a.tip == b.tip;
    });
    warnings_ = std::move(warnings);
    if (!same)
        rebuild();
}

void Banners::report(Notice notice) {
    report_ = std::move(notice);
    rebuild();
}

void Banners::clearReport() {
    if (std::exchange(report_, std::nullopt))
        rebuild();
}

void Banners::rebuild() {
    while (const std::unique_ptr<QLayoutItem> item{column_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    if (report_) {
        QPushButton* dismiss = pushButton("Dismiss", "dismiss");
        dismiss->setFlat(true);
        connect(dismiss, &QPushButton::clicked, this, &Banners::clearReport);
        addBanner(*report_, 4, dismiss, report_->act);
    }
    // Even when asked for, they leave the plots their room; `plateau report` lists any number.
    const std::size_t shown = std::min<std::size_t>(warnings_.size(), expanded_ ? 6 : 1);
    for (std::size_t i = 0; i < shown; ++i) {
        QPushButton* more = nullptr;
        if (i == 0 && warnings_.size() > 1) {
            more =
                pushButton(expanded_ ? "Show fewer" : QString("%1 more").arg(warnings_.size() - 1), "more");
            more->setFlat(true);
            connect(more, &QPushButton::clicked, this, [this] {
                expanded_ = !expanded_;
                rebuild();
            });
        }
        Notice notice = warnings_[i];
        for (std::size_t rest = shown; expanded_ && i + 1 == shown && rest < warnings_.size(); ++rest)
            notice.text += "\n" + warnings_[rest].text;
        addBanner(notice, 2, more, [this, i] { std::function(warnings_[i].act)(); });
    }
    setVisible(column_->count() > 0);
}

void Banners::addBanner(const Notice& notice, int lines, QWidget* trailing,
                        const std::function<void()>& act) {
    auto* plate = new BannerPlate(notice.level);
    auto* text = new ElidedLabel(QPalette::WindowText, lines);
    text->setText(unbroken(notice.text));
    auto* row = new QHBoxLayout(plate);
    row->setContentsMargins(em() * 5 / 2, 3, 3, 3);
    row->addStrut(2 * em());
    row->addWidget(text, 1);
    if (!notice.remedy.isEmpty()) {
        QPushButton* remedy = pushButton(withoutMnemonic(notice.remedy), "remedy");
        remedy->setToolTip(plainTip(notice.tip));
        connect(remedy, &QPushButton::clicked, this, act);
        row->addWidget(remedy);
    }
    if (trailing != nullptr)
        row->addWidget(trailing);
    column_->addWidget(plate);
}

} // namespace plateau::ui
