#pragma once

#include "core/compare/comparison.h"

#include <QWidget>

namespace plateau::ui {

/// Labels with a value for each of two builds or cells. Values that differ stand out, and long ones get lines
/// of their own.
class PairTable : public QWidget {
public:
    explicit PairTable(const char* name);

    void setHeadings(Both<QString> headings) { headings_ = std::move(headings); }
    void setRows(std::vector<Difference> rows);
    const std::vector<Difference>& rows() const { return rows_; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Returns the height. With no painter it only measures.
    int draw(QPainter* painter) const;

    Both<QString> headings_{"first", "second"};
    std::vector<Difference> rows_;
};

} // namespace plateau::ui
