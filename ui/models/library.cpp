#include "ui/models/library.h"

#include "core/support/numbers.h"
#include "core/support/text.h"
#include "ui/common/strings.h"

#include <QDateTime>

#include <algorithm>

namespace plateau::ui {
namespace {

QString countsOf(const SweepListing& listing) {
    const std::string counts =
        listing.measured == listing.configurations
            ? formatCount(listing.measured)
            : formatCount(listing.measured) + " of " + formatCount(listing.configurations);
    return qs(counts + " ran" + (listing.device.empty() ? "" : " · " + oneLine(listing.device)));
}

QString whenOf(const SweepListing& listing) {
    const QDateTime time = QDateTime::fromString(qs(listing.createdAt), Qt::ISODateWithMs).toLocalTime();
    return time.toString(time.date() == QDate::currentDate() ? "HH:mm" : "d MMM yyyy");
}

} // namespace

Library::Library(QObject* parent) : QAbstractListModel(parent) {
    connect(&tick_, &QTimer::timeout, this, [this] {
        if (!jobs_.busy())
            refresh();
    });
    tick_.start(1000);
}

void Library::watch(const std::filesystem::path& database) {
    if (std::ranges::count(databases_, database, &Watched::file) == 0)
        databases_.push_back({.file = database});
    refresh();
}

void Library::addFile(const Origin& origin, SweepListing listing) {
    const auto known =
        std::ranges::find_if(files_, [&](const Entry& e) { return e.origin.isSameSweep(origin); });
    if (known == files_.end())
        files_.insert(files_.begin(), {origin, std::move(listing)});
    else
        *known = {origin, std::move(listing)};
    rebuild();
}

void Library::dropUnread(const Origin& origin) {
    const auto unread = [&](const Entry& e) {
        return e.origin.isSameSweep(origin) && e.listing.configurations == 0;
    };
    if (std::erase_if(files_, unread) > 0)
        rebuild();
}

void Library::dropFile(const Origin& origin) {
    if (std::erase_if(files_, [&](const Entry& e) { return e.origin.isSameSweep(origin); }) > 0)
        rebuild();
}

void Library::look(Watched& database) {
    std::error_code absent;
    const auto written = std::filesystem::last_write_time(database.file, absent);
    // Counting rows is dear, so a quiet file is left alone. But a sweep's process can die without a write.
    if (written == database.written &&
        std::ranges::count(database.listings, SweepState::running, &SweepListing::state) == 0)
        return;
    database.written = written;
    try {
        database.listings = listSweeps(database.file);
        database.problem.clear();
    } catch (const std::exception& error) {
        database.problem = error.what();
    }
}

void Library::refresh() {
    jobs_.start(
        [databases = databases_] {
            auto fresh = databases;
            std::ranges::for_each(fresh, look);
            return fresh;
        },
        [this](std::vector<Watched> databases) { take(std::move(databases)); },
        [this](const QString& message) { Q_EMIT failed(message); });
}

void Library::take(std::vector<Watched> databases) {
    bool changed = false;
    for (std::size_t i = 0; i < databases.size(); ++i) {
        changed = changed || databases[i].listings != databases_[i].listings;
        if (!databases[i].problem.empty() && databases[i].problem != databases_[i].problem)
            Q_EMIT failed(qs(databases[i].problem));
    }
    databases_ = std::move(databases);
    if (changed)
        rebuild();
}

void Library::rebuild() {
    std::vector<Entry> entries = files_;
    for (const Watched& database : databases_)
        for (auto listing = database.listings.rbegin(); listing != database.listings.rend(); ++listing)
            entries.push_back({Origin::stored(database.file, listing->id), *listing});
    // A reset would lose the scroll position at every tick of a live sweep.
    const auto same = [](const Entry& a, const Entry& b) { return a.origin.isSameSweep(b.origin); };
    if (std::ranges::equal(entries, entries_, same)) {
        entries_ = std::move(entries);
        if (!entries_.empty())
            Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    } else {
        beginResetModel();
        entries_ = std::move(entries);
        endResetModel();
    }
    Q_EMIT listed();
}

QModelIndex Library::find(const Origin& origin) const {
    const auto entry =
        std::ranges::find_if(entries_, [&](const Entry& e) { return e.origin.isSameSweep(origin); });
    return index(static_cast<int>(entry - entries_.begin()));
}

int Library::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant Library::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Source& source = origin(index.row()).source;
    const SweepListing& listing = entries_[static_cast<std::size_t>(index.row())].listing;
    const QString number = "#" + QString::number(source.sweep);
    switch (role) {
    case Qt::DisplayRole: return qs(oneLine(listing.name));
    case detailRole:
        return source.isDatabase || listing.configurations > 0 ? countsOf(listing) : "a file of results";
    case stateRole: return static_cast<int>(listing.state);
    case placeRole:
        if (!source.isDatabase)
            return "file · " + qs(source.file.filename().string());
        return (source.file == databases_.front().file ? "" : qs(source.file.filename().string())) + number +
               (listing.shape.empty() ? "" : " · " + qs(oneLine(listing.shape))) + " · " + whenOf(listing);
    case Qt::ToolTipRole:
        return plainTip(qs(listing.name) + "\n" + countsOf(listing) + "\n" + qs(source.file.string()) +
                        (source.isDatabase ? number : ""));
    default: return {};
    }
}

} // namespace plateau::ui
