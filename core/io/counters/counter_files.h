// Counters from the files that exporters and InfiniBand's tools write.
#pragma once

#include "core/base/context.h"
#include "core/base/quantities.h"
#include "core/telemetry/counters.h"

#include <optional>

namespace railyard {

/// What a snapshot may leave unsaid.
struct SnapshotDefaults {
    double time = 0;
    std::string host;
};

/// It tells the format from the content, and refuses a text that has no counter that Railyard knows.
void readCounters(std::string_view text, const SnapshotDefaults& defaults, Counters& into);
/// Each path is a snapshot, or a folder of them in the order of their names. `interval` is the time from one to the
/// next, which is needed where they carry no times.
Counters loadCounters(const std::vector<std::string>& paths, std::optional<Duration> interval, const std::string& host,
                      const Context& context = {});

// The reader of each format. Each returns false if the text is of another.
bool readPrometheusText(std::string_view text, const SnapshotDefaults& defaults, Counters& into);
/// A reply of Prometheus's API to a query. Only the last `mostEach` readings of a series are kept.
bool readPrometheusJson(std::string_view text, const SnapshotDefaults& defaults, Counters& into,
                        std::size_t mostEach = SIZE_MAX);
bool readPerfquery(std::string_view text, const SnapshotDefaults& defaults, Counters& into);
bool readIbqueryerrors(std::string_view text, const SnapshotDefaults& defaults, Counters& into);
bool readUfm(std::string_view text, const SnapshotDefaults& defaults, Counters& into);

/// A regular expression for the names of all the metrics that are read.
std::string knownMetrics();

} // namespace railyard
