#pragma once

#include "core/support/numbers.h"
#include "ui/plots/canvas/canvas.h"

#include <QWidget>

namespace plateau::ui {

/// One configuration's samples in the order taken, over their quartiles: drift and outliers show here.
class SamplesView : public QWidget {
public:
    explicit SamplesView(QWidget* parent = nullptr);

    void present(std::vector<double> samples, const Scale& scale);
    const std::vector<double>& samples() const { return samples_; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void redraw();

    Canvas canvas_;
    std::vector<double> samples_;
};

} // namespace plateau::ui
