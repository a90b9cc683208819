#include "check/report_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "check/journal.h"
#include "support/text.h"
#include "support/toolkit.h"

namespace foothill::check {
namespace {

/// Lets one process at a time change the journal and the report. That a process is among the journal's users is
/// shown apart from this, by a shared flock, which ends with the process however that ends.
class JournalTurn {
public:
    explicit JournalTurn(int journal) : journal_(journal) {
        while (::lockf(journal_, F_LOCK, 0) != 0 && errno == EINTR) continue;
    }
    ~JournalTurn() { std::ignore = ::lockf(journal_, F_ULOCK, 0); }
    JournalTurn(const JournalTurn&) = delete;
    JournalTurn& operator=(const JournalTurn&) = delete;

private:
    int journal_;
};

bool is_only_user(int journal) { return ::flock(journal, LOCK_EX | LOCK_NB) == 0; }

struct stat status_of(int journal) {
    struct stat status {};
    ::fstat(journal, &status);
    return status;
}

}  // namespace

ReportFile::ReportFile(const fs::path& path, Format format, std::span<const Entry> entries)
    : path_(path), format_(format) {
    open_journal();
    update(entries);
    path_ = fs::absolute(path);
}

void ReportFile::open_journal() {
    std::error_code ignored;
    journal_path_ =
        cache_root() / "reports" / content_hash(fs::weakly_canonical(fs::absolute(path_), ignored).string());
    fs::create_directories(journal_path_.parent_path(), ignored);
    while ((journal_ = ::open(journal_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) >= 0) {
        {
            const JournalTurn turn(journal_);
            // Its last user may have removed it meanwhile.
            if (status_of(journal_).st_nlink > 0) {
                if (is_only_user(journal_)) std::ignore = ::ftruncate(journal_, 0);
                ::flock(journal_, LOCK_SH);
                return;
            }
        }
        ::close(journal_);
    }
}

ReportFile::~ReportFile() {
    if (journal_ < 0) return;
    // A forked child shares its parent's flock, so only a new descriptor can tell whether anyone is left.
    ::close(journal_);
    const int journal = ::open(journal_path_.c_str(), O_RDWR | O_CLOEXEC);
    if (journal < 0) return;
    if (const JournalTurn turn(journal); status_of(journal).st_nlink > 0 && is_only_user(journal))
        ::unlink(journal_path_.c_str());
    ::close(journal);
}

void ReportFile::update(std::span<const Entry> added) {
    const JournalTurn turn(journal_);
    std::string lines(std::max<std::int64_t>(status_of(journal_).st_size - static_cast<off_t>(bytes_read_), 0), '\0');
    lines.resize(std::max<ssize_t>(::pread(journal_, lines.data(), lines.size(), static_cast<off_t>(bytes_read_)), 0));
    bytes_read_ += lines.size();
    for (const std::string& line : split(lines, "\n")) merge(entries_, entry_in_journal(line));
    for (const Entry& entry : added) {
        merge(entries_, entry);
        const std::string line = journal_line(entry);
        bytes_read_ +=
            std::max<ssize_t>(::pwrite(journal_, line.data(), line.size(), static_cast<off_t>(bytes_read_)), 0);
    }
    write_file(path_, format_report(entries_, format_));
}

}  // namespace foothill::check
