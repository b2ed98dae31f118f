#pragma once

// The dialogs that ask one short question. Each opens at once, runs no event loop, and deletes itself.

#include "core/model/value.h"
#include "core/store/edit.h"
#include "ui/plots/brush.h"

#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace plateau::ui {

/// Opens with the cursor in the note where `noting`, else in the name.
void askNameAndNote(QWidget* parent, const SweepEdit& present, bool noting,
                    const std::function<void(const SweepEdit&)>& save);

/// `what` completes "Delete …?".
void confirmDeletion(QWidget* parent, const QString& what, const QString& detail,
                     const std::function<void()>& erase);

/// Asks which command measures the cells that `purpose` describes.
void askCommand(QWidget* parent, const QString& purpose, const std::vector<std::string>& axes,
                const std::function<void(const std::vector<std::string>&)>& run);

/// An empty answer leaves it to the rows.
void askElements(QWidget* parent, std::optional<double> present,
                 const std::function<void(std::optional<double>)>& use);

/// For an axis with more values than a menu holds.
void askAxisValue(QWidget* parent, const Axis& axis, const std::function<void(const Value&)>& use);

/// `read` throws Error for a text that is no brush.
void askBrush(QWidget* parent, const QString& present, const std::function<Brush(const std::string&)>& read,
              const std::function<void(const Brush&)>& use);

void showKeys(QWidget* parent);

} // namespace plateau::ui
