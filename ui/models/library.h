#pragma once

#include "core/store/database.h"
#include "ui/models/jobs.h"
#include "ui/models/origin.h"

#include <QAbstractListModel>
#include <QTimer>

namespace plateau::ui {

/// The sweeps that can be shown: opened files, then those of each watched database, newest first.
class Library : public QAbstractListModel {
    Q_OBJECT

public:
    enum Roles : std::uint16_t { detailRole = Qt::UserRole, placeRole, stateRole };

    explicit Library(QObject* parent = nullptr);

    /// Lists the database's sweeps from now on, whichever process writes them. It need not exist yet.
    void watch(const std::filesystem::path& database);
    /// Lists a file that was opened, or updates its entry.
    void addFile(const Origin& origin, SweepListing listing);
    /// Takes a file off the list if it has never been read.
    void dropUnread(const Origin& origin);
    /// Takes a file off the list.
    void dropFile(const Origin& origin);
    void refresh();

    const Origin& origin(int row) const { return entries_.at(static_cast<std::size_t>(row)).origin; }
    /// Invalid where the sweep is not listed.
    QModelIndex find(const Origin& origin) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// After each change to the list.
    void listed();
    void failed(const QString& message);

private:
    struct Entry {
        Origin origin;
        SweepListing listing;
    };
    struct Watched {
        std::filesystem::path file;
        std::optional<std::filesystem::file_time_type> written;
        std::vector<SweepListing> listings;
        std::string problem;
    };

    static void look(Watched& database);
    void take(std::vector<Watched> databases);
    void rebuild();

    std::vector<Entry> files_;
    std::vector<Watched> databases_;
    std::vector<Entry> entries_;
    QTimer tick_;
    Jobs jobs_;
};

} // namespace plateau::ui
