#include "core/io/counters/prometheus_client.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/runs/trace_rows.h"

#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_ZLIB_SUPPORT
#include <httplib.h>

#include <future>

namespace railyard {
namespace {

class PrometheusServer {
public:
    explicit PrometheusServer(const PrometheusQuery& query) : query_(query) {
        static const std::regex form(R"((https?://([A-Za-z0-9._-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?)(/[\w./~%-]*?)?/*)");
        std::smatch match;
        if (query.url.size() > 500 || !std::regex_match(query.url, match, form)) {
            // The address is not repeated, since it may hold a password.
            fail("the address of Prometheus must be like https://host:9090, with no user or password in it; a token "
                 "goes into {}",
                 tokenVariable);
        }
        client_.emplace(match[1].str());
        path_ = (match[4] == "/" ? "" : match[4].str()) + "/api/v1/query";
        client_->set_connection_timeout(5);
        client_->set_read_timeout(std::chrono::milliseconds(std::llround(query.patience.milliseconds()) + 1000));
        client_->enable_server_certificate_verification(true);
        if (!query.authority.empty()) {
            client_->set_ca_cert_path(query.authority);
        }
        if (const char* token = std::getenv(tokenVariable); token != nullptr && *token != 0) {
            if (!query.url.starts_with("https") && match[2] != "localhost" && match[2] != "127.0.0.1" &&
                match[2] != "[::1]") {
                fail("{} is set, and Railyard sends a token to another machine only by https", tokenVariable);
            }
            client_->set_bearer_token_auth(token);
        }
    }

    std::string ask(const std::string& expression, double time, const Context& context) {
        std::string body;
        httplib::Request request;
        request.method = "POST";
        request.path = path_;
        request.headers = {{"Content-Type", "application/x-www-form-urlencoded"}, {"Accept-Encoding", "gzip"}};
        request.body =
            httplib::append_query_params("", {{"query", expression}, {"time", fmt::format("{:.3f}", time)}}).substr(1);
        request.content_receiver = [&](const char* data, std::size_t size, std::uint64_t /*offset*/,
                                       std::uint64_t /*total*/) {
            return body.append(data, size).size() <= limits::fileBytes;
        };
        const auto deadline =
            std::chrono::steady_clock::now() + std::chrono::duration<double>(query_.patience.seconds());
        std::future<httplib::Result> pending = std::async(std::launch::async, [&] { return client_->send(request); });
        bool isLate = false;
        while (pending.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
            isLate = std::chrono::steady_clock::now() > deadline;
            if (isLate || context.isStopped()) {
                client_->stop();
            }
        }
        context.throwIfStopped();
        const httplib::Result result = pending.get();
        if (!result) {
            fail("{}", isLate ? fmt::format("it has not answered in {}; --timeout allows longer",
                                            formatDuration(query_.patience))
                              : causeOf(result.error()));
        }
        if (result->status == 401 || result->status == 403) {
            fail("it refuses the request with status {}; put a token that it accepts into {}", result->status,
                 tokenVariable);
        }
        if (result->status != 200) {
            const std::size_t cause = body.find("\"error\":");
            fail("it answers with status {}: {}", result->status,
                 excerpt(cause == std::string::npos ? body : body.substr(cause + 8)));
        }
        return body;
    }

private:
    static std::string causeOf(httplib::Error error) {
        switch (error) {
        case httplib::Error::Connection:
        case httplib::Error::ConnectionTimeout:
            return "nothing accepts a connection there";
        case httplib::Error::SSLServerVerification:
            return "its certificate cannot be verified; name the authority that signed it with --ca-file";
        case httplib::Error::SSLLoadingCerts:
            return "the certificates of --ca-file cannot be read";
        case httplib::Error::SSLConnection:
            return "it does not speak TLS";
        case httplib::Error::Canceled:
            return "its reply is larger than " + formatBytes(Bytes::fromCount(limits::fileBytes));
        default:
            return "the connection broke off";
        }
    }

    const PrometheusQuery& query_;
    std::optional<httplib::Client> client_;
    std::string path_;
};

} // namespace

Counters fetchCounters(const PrometheusQuery& query, const Context& context) {
    if (query.to < query.from) {
        fail("--from must come before --to");
    }
    PrometheusServer server(query);
    const int steps = static_cast<int>(std::min(60.0, std::ceil((query.to - query.from) / 60)));
    const double step = steps > 0 ? (query.to - query.from) / steps : 300;
    const std::size_t mostEach =
        std::max<std::size_t>(1, limits::readings / (steps + 1) / portSignals / (query.ports + 1));
    Counters all;
    within(query.url, [&] {
        for (int index = 0; index <= steps; ++index) {
            // Prometheus itself looks back five minutes for a reading. The first moment needs only its latest.
            const std::string selector = fmt::format("{{__name__=~\"{}\"}}[{:.0f}s]", knownMetrics(),
                                                     std::ceil(index == 0 ? 300 : std::min(step, 300.0)));
            if (!readPrometheusJson(server.ask(selector, query.from + index * step, context), {}, all,
                                    index == 0 ? 1 : mostEach)) {
                fail("its reply is not that of Prometheus");
            }
            context.report((index + 1.0) / (steps + 1));
        }
        if (all.series.empty()) {
            fail("it has no counter of a port or a GPU from that time");
        }
    });
    return all;
}

double parseMoment(std::string_view text, double now) {
    text = trimmed(text);
    if (lowercased(text) == "now") {
        return now;
    }
    if (toNumber(text).value_or(0) > 1e8 || text.find(':') != std::string_view::npos) {
        return parseTimestamp(std::string(text) + (std::ranges::count(text, ':') == 1 ? ":00" : "")).whole;
    }
    text.remove_prefix(text.starts_with("now-") ? 4 : (text.starts_with('-') ? 1 : 0));
    return now - parseDuration(text).seconds();
}

} // namespace railyard
