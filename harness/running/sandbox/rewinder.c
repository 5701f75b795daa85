/* `rewinder PROGRAM ARGUMENTS...` runs a static x86-64 executable on many inputs, in one confined process.
 *
 * It loads the program as the kernel would, and has each of the program's system calls sent to `on_signal`. It
 * saves the registers and the memory before the program can know anything of its input, and each run starts from those.
 * Only calls whose whole effect can be undone are served. Any other call, a crash or a long run ends it as declined.
 * This is a short cut and no guard: the sandbox around the process is that of any run.
 *
 * It uses no C library, whose thread pointer the program would replace. The messages are mirrored in rewinding.py. */
#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>
#include <ucontext.h>

enum { PAGE = 4096, MOST_SPANS = 64, MOST_MAPPINGS = 256, MOST_SAVED = 2 << 20, SMALL_GAP = 8 * PAGE };
enum { MOST_REQUEST = 64 << 10, MOST_OUTPUT = 1 << 20, MOST_ERRORS = 64 << 10, MOST_MICROSECONDS = 10000 };
/* Older headers lack some of these. */
enum { SET_DISPATCH = 59, RSEQ = 334, HAS_RESTORER = 0x4000000, PRIVATE_WAKE = 129 };
#define DECLINE (-4096L) /* No system call returns this. */

/* A request asks for several runs, and its reply tells of those before the first that was declined. */
static struct { long length, words_length; char data[MOST_REQUEST]; } request;
static struct { long length, peak_kib; char data[MOST_OUTPUT + MOST_ERRORS + PAGE]; } reply;
enum { HEAD = 2 * sizeof(long) };
/* A request's data is the arguments, each ending in a zero, and then each stdin after its length.
 * A reply's is this for each run, followed by its stdout and its stderr. */
struct record { long nanoseconds, output_length, errors_length; };
static long request_position;

/* Memory to put back: from `saved`, or as zeros if that is null. */
struct span { char *start, *saved; long length; };
static struct { char *start, *end; } data, stack;
static char **arguments, *heap_start, signal_stack[64 << 10];

/* A state for runs to start from. `origin` is the one in use. */
static struct snapshot {
    long span_count, stored, nanoseconds;
    char *heap_end;
    ucontext_t *frame;
    struct span spans[MOST_SPANS];
    char registers[sizeof signal_stack];
    _Alignas(PAGE) char store[MOST_SAVED];
} after_start, after_preparing, *origin;

/* What the current run has done. */
static struct {
    char *input, *output;
    long started, input_length, position, output_length, errors_length, closed, mapping_count;
} run;
static struct { long start, length; } mappings[MOST_MAPPINGS];
static char errors[MOST_ERRORS];

static long call6(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
    return number;
}
#define PADDED(n, a, b, c, d, e, f, ...) call6(n, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
#define CALL(...) PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0)

/* The compiler may call these two by itself. */
void *memcpy(void *to, const void *from, size_t length) {
    void *next = to;
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(from), "+c"(length) : : "memory");
    return to;
}

void *memset(void *to, int byte, size_t length) {
    void *next = to;
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(length) : "a"(byte) : "memory");
    return to;
}

static void require(bool condition) {
    if (!condition) CALL(SYS_exit_group, 1);
}

static char *page_of(const void *address) { return (char *)((long)address & -PAGE); }
static long whole_pages(long length) { return (length + PAGE - 1) & -PAGE; }

static long cpu_nanoseconds(void) {
    struct timespec now = {0};
    CALL(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Saving and restoring */

static bool add_span(struct snapshot *to, char *start, char *end, bool is_saved) {
    long length = end - start;
    if (!length) return true;
    if (to->span_count == MOST_SPANS || (is_saved && to->stored + length > MOST_SAVED)) return false;
    char *saved = is_saved ? memcpy(to->store + to->stored, start, length) : NULL;
    to->spans[to->span_count++] = (struct span){start, saved, length};
    to->stored += is_saved ? length : 0;
    return true;
}

/* Large untouched arrays are not copied, but handed back to the kernel after each run. */
static bool save_range(struct snapshot *to, char *from, char *until) {
    char *start = page_of(from), *end = page_of(until + PAGE - 1);
    long pages = (end - start) / PAGE;
    char *touched = (char *)CALL(SYS_mmap, 0, pages + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require((long)touched > 0);
    bool fits = CALL(SYS_mincore, start, end - start, touched) == 0;
    char *kept = start, *gap = start;
    for (long page = 0; fits && page <= pages; page++) {
        char *here = start + page * PAGE;
        if (page < pages && !(touched[page] & 1)) continue;
        if (here - gap > SMALL_GAP) {
            fits = add_span(to, kept, gap, true) && add_span(to, gap, here, false);
            kept = here;
        }
        gap = here + PAGE;
    }
    CALL(SYS_munmap, touched, pages + 1);
    return fits && add_span(to, kept, end, true);
}

/* Makes later runs start here, unless there is too much to save. The registers are in the signal's frame. */
static void save(struct snapshot *to, ucontext_t *context) {
    char *shallow = page_of((char *)context->uc_mcontext.gregs[REG_RSP] - 3 * PAGE);
    (void)*(volatile char *)shallow; /* The stack grows to it. */
    to->heap_end = (char *)CALL(SYS_brk, 0);
    to->frame = context;
    memcpy(to->registers, context, signal_stack + sizeof signal_stack - (char *)context);
    if (save_range(to, data.start, data.end) && save_range(to, heap_start, to->heap_end) &&
        save_range(to, shallow, stack.end) && add_span(to, stack.start, shallow, false))
        origin = to;
}

static void restore(ucontext_t *context) {
    require(context == origin->frame && CALL(SYS_brk, origin->heap_end) == (long)origin->heap_end);
    for (int i = 0; i < run.mapping_count; i++) require(CALL(SYS_munmap, mappings[i].start, mappings[i].length) == 0);
    for (struct span *span = origin->spans; span < origin->spans + origin->span_count; span++) {
        if (span->saved) memcpy(span->start, span->saved, span->length);
        /* The stack's range is only partly mapped, which is reported but does no harm. */
        long result = span->saved ? 0 : CALL(SYS_madvise, span->start, span->length, MADV_DONTNEED);
        require(result == 0 || result == -ENOMEM);
    }
    memcpy(context, origin->registers, signal_stack + sizeof signal_stack - (char *)context);
}

/* The conversation with the harness */

static void receive_request(void) {
    for (long length = 0, more; length < HEAD || length < request.length; length += more)
        require((more = CALL(SYS_read, 0, (char *)&request + length, sizeof request - length)) > 0);
    request_position = HEAD + request.words_length;
    reply.length = HEAD;
}

static void send_reply(void) {
    struct rusage usage = {0};
    CALL(SYS_getrusage, RUSAGE_SELF, &usage);
    reply.peak_kib = usage.ru_maxrss;
    for (long sent = 0, more; sent < reply.length; sent += more)
        require((more = CALL(SYS_write, 1, (char *)&reply + sent, reply.length - sent)) > 0);
    request_position = 0;
}

static void begin_run(void) {
    if (!request_position) receive_request();
    char *word = request.data;
    for (char **argument = arguments + 1; *argument; argument++)
        for (*argument = word; *word++;) continue;
    memset(&run, 0, sizeof run);
    memcpy(&run.input_length, (char *)&request + request_position, sizeof(long));
    run.input = (char *)&request + request_position + sizeof(long);
    run.output = (char *)&reply + reply.length + sizeof(struct record);
    request_position += sizeof(long) + run.input_length;
    CALL(SYS_setitimer, ITIMER_PROF, &((struct itimerval){.it_value.tv_usec = MOST_MICROSECONDS}), 0);
    run.started = cpu_nanoseconds() - origin->nanoseconds;
}

static void end_run(bool passed) {
    if (passed) {
        struct record record = {cpu_nanoseconds() - run.started, run.output_length, run.errors_length};
        memcpy(run.output - sizeof record, &record, sizeof record);
        memcpy(run.output + run.output_length, errors, run.errors_length);
        reply.length += sizeof record + run.output_length + run.errors_length;
    }
    if (!passed || request_position == request.length || reply.length > MOST_OUTPUT / 2) send_reply();
}

/* The program's system calls */

static bool is_open(long descriptor) { return descriptor >= 0 && descriptor <= 2 && !(run.closed >> descriptor & 1); }

static long read_input(int descriptor, char *to, size_t length) {
    if (descriptor != 0 || !is_open(0) || (long)length < 0) return DECLINE;
    size_t left = run.input_length - run.position;
    if (length > left) length = left;
    memcpy(to, run.input + run.position, length);
    run.position += length;
    return length;
}

static long write_output(int descriptor, const char *from, size_t length) {
    long *used = descriptor == 1 ? &run.output_length : &run.errors_length;
    size_t room = (descriptor == 1 ? MOST_OUTPUT / 2 : MOST_ERRORS) - *used;
    if (descriptor == 0 || !is_open(descriptor) || length > room) return DECLINE;
    memcpy((descriptor == 1 ? run.output : errors) + *used, from, length);
    *used += length;
    return length;
}

static long write_parts(int descriptor, const struct iovec *parts, int count) {
    long total = 0;
    for (int i = 0; i < count; total += parts[i++].iov_len)
        if (write_output(descriptor, parts[i].iov_base, parts[i].iov_len) == DECLINE) return DECLINE;
    return total;
}

static long seek_input(int descriptor, long offset, int base) {
    long position = offset + (base == SEEK_CUR ? run.position : base == SEEK_END ? run.input_length : 0);
    bool is_plain = descriptor == 0 && is_open(0) && base >= SEEK_SET && base <= SEEK_END;
    return is_plain && position >= 0 && position <= run.input_length ? run.position = position : DECLINE;
}

/* As in an ordinary run, stdin and stdout are files and stderr is a pipe. */
static long describe_stream(int descriptor, struct stat *file) {
    if (!is_open(descriptor)) return DECLINE;
    long size = descriptor == 0 ? run.input_length : descriptor == 1 ? run.output_length : 0;
    *file = (struct stat){.st_mode = descriptor == 2 ? S_IFIFO | 0600 : S_IFREG | 0777, .st_size = size, .st_blksize = PAGE};
    return 0;
}

/* Many programs look for an input.txt that is not there. */
static long open_missing(int folder, const char *path, int flags) {
    bool only_reads = (flags & (O_ACCMODE | O_CREAT)) == O_RDONLY;
    return only_reads && CALL(SYS_faccessat, folder, path, F_OK) == -ENOENT ? -ENOENT : DECLINE;
}

static long note_mapping(long start, long length) {
    if (start < 0) return DECLINE;
    mappings[run.mapping_count].start = start;
    mappings[run.mapping_count++].length = whole_pages(length);
    return start;
}

static bool forget_mapping(long start, long length) {
    for (int i = 0; i < run.mapping_count; i++) {
        if (mappings[i].start != start || mappings[i].length != whole_pages(length)) continue;
        mappings[i] = mappings[--run.mapping_count];
        return true;
    }
    return false;
}

static long serve(long number, long a, long b, long c, long d) {
    switch (number) {
    case SYS_read: return read_input(a, (char *)b, c);
    case SYS_write: return write_output(a, (char *)b, c);
    case SYS_writev: return write_parts(a, (struct iovec *)b, c);
    case SYS_lseek: return seek_input(a, b, c);
    case SYS_fstat: return describe_stream(a, (struct stat *)b);
    case SYS_newfstatat: return d == AT_EMPTY_PATH && !*(char *)b ? describe_stream(a, (struct stat *)c) : DECLINE;
    case SYS_openat: return open_missing(a, (char *)b, c);
    case SYS_close:
        if (!is_open((int)a)) return DECLINE;
        run.closed |= 1 << (int)a;
        return 0;
    case SYS_mmap:
        if (d != (MAP_PRIVATE | MAP_ANONYMOUS) || run.mapping_count == MOST_MAPPINGS) return DECLINE;
        return note_mapping(CALL(SYS_mmap, a, b, c, d, -1, 0), b);
    case SYS_munmap: return forget_mapping(a, b) ? CALL(SYS_munmap, a, b) : DECLINE;
    case SYS_mremap:
        if (d != MREMAP_MAYMOVE || !forget_mapping(a, b)) return DECLINE;
        d = CALL(SYS_mremap, a, b, c, d);
        return d < 0 ? note_mapping(a, b), DECLINE : note_mapping(d, c);
    case SYS_clock_gettime:
        if ((int)a != CLOCK_PROCESS_CPUTIME_ID && (int)a != CLOCK_THREAD_CPUTIME_ID) return CALL(number, a, b);
        *(struct timespec *)b = (struct timespec){0, cpu_nanoseconds() - run.started};
        return 0;
    case SYS_prlimit64: return c ? DECLINE : CALL(number, a, b, c, d);
    case SYS_futex: return (int)b == PRIVATE_WAKE ? 0 : DECLINE; /* There is no other thread to wake. */
    case SYS_brk: case SYS_getrandom: case SYS_uname: case SYS_sysinfo: case SYS_time: case SYS_gettimeofday:
        return CALL(number, a, b, c);
    default: return DECLINE;
    }
}

/* Serves glibc's own start. Returns false at its last call, which makes the start of the data read-only. */
static bool serve_start(greg_t *registers) {
    long number = registers[REG_RAX], a = registers[REG_RDI], b = registers[REG_RSI], c = registers[REG_RDX];
    switch (number) {
    case SYS_mprotect:
        require((char *)a == data.start && c == PROT_READ && (registers[REG_RAX] = CALL(number, a, b, c)) == 0);
        data.start += whole_pages(b);
        return false;
    case SYS_arch_prctl: case SYS_set_tid_address: case SYS_set_robust_list: case SYS_prlimit64: case SYS_brk:
    case SYS_getrandom: case SYS_uname:
        registers[REG_RAX] = CALL(number, a, b, c, registers[REG_R10]);
        return true;
    case RSEQ: case SYS_readlink: case SYS_readlinkat: case SYS_rt_sigaction: case SYS_rt_sigprocmask:
        registers[REG_RAX] = -ENOSYS; /* It does without these. */
        return true;
    }
    return CALL(SYS_exit_group, 1);
}

/* Until its first call of another kind, a program without arguments has done the same on every input. */
static bool only_prepares(long number) { return number == SYS_brk || number == SYS_futex || number == SYS_openat; }

static void on_signal(int signal, siginfo_t *details, ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    (void)details;
    if (!origin) {
        require(signal == SIGSYS);
        if (serve_start(registers)) return;
        save(&after_start, context);
        require(origin);
        begin_run();
        return;
    }
    for (;; signal = SIGSYS) {
        long number = signal == SIGSYS ? registers[REG_RAX] : -1;
        if (signal == SIGSYS && !after_preparing.frame && !arguments[1] && !only_prepares(number)) {
            after_preparing.nanoseconds = cpu_nanoseconds() - run.started;
            save(&after_preparing, context);
        }
        long result = serve(number, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10]);
        registers[REG_RAX] = result;
        if (result != DECLINE) return;
        end_run(number == SYS_exit_group && (registers[REG_RDI] & 0xFF) == 0);
        restore(context);
        begin_run();
        if (origin == &after_start) return; /* The other was saved at a call that is still to be served. */
    }
}

/* Starting */

static void load_segment(int file, Elf64_Phdr *segment) {
    char *address = (char *)segment->p_vaddr, *start = page_of(address);
    long length = whole_pages(address + segment->p_memsz - start), mapped;
    if (segment->p_flags & PF_W) {
        require(!data.start);
        data.start = start, data.end = start + length;
        mapped = CALL(SYS_mmap, start, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        require(mapped == (long)start && segment->p_filesz <= MOST_SAVED);
        long stored = address + segment->p_filesz - start;
        require(CALL(SYS_pread64, file, start, stored, segment->p_offset & -PAGE) == stored);
    } else {
        int access = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
        require(CALL(SYS_mmap, start, length, access, MAP_PRIVATE, file, segment->p_offset & -PAGE) == (long)start);
    }
}

/* Maps the program, points the kernel's notes on the stack at it, and returns its entry. */
static long load(const char *path, Elf64_auxv_t *notes) {
    static union { Elf64_Ehdr header; char bytes[PAGE]; } first;
    Elf64_Ehdr *header = &first.header;
    long file = CALL(SYS_openat, AT_FDCWD, path, O_RDONLY), table = 0;
    require(CALL(SYS_read, file, &first, PAGE) == PAGE && header->e_type == ET_EXEC && header->e_machine == EM_X86_64);
    require(header->e_phoff + header->e_phnum * sizeof(Elf64_Phdr) <= PAGE);
    for (int i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr *segment = (Elf64_Phdr *)(first.bytes + header->e_phoff) + i;
        require(segment->p_type != PT_INTERP);
        if (segment->p_type != PT_LOAD) continue;
        load_segment(file, segment);
        if (!segment->p_offset) table = segment->p_vaddr + header->e_phoff;
    }
    require(table && data.start && CALL(SYS_close, file) == 0);
    for (; notes->a_type != AT_NULL; notes++) {
        if (notes->a_type == AT_SYSINFO_EHDR) notes->a_type = AT_IGNORE; /* So reading the clock is a call. */
        if (notes->a_type == AT_PHDR) notes->a_un.a_val = table;
        if (notes->a_type == AT_PHNUM) notes->a_un.a_val = header->e_phnum;
        if (notes->a_type == AT_ENTRY) notes->a_un.a_val = header->e_entry;
        if (notes->a_type == AT_EXECFN) /* Its text is the last thing on the stack. */
            for (char *letter = (char *)notes->a_un.a_val; *letter; letter++) stack.end = page_of(letter) + PAGE;
    }
    return header->e_entry;
}

__attribute__((visibility("hidden"))) extern char __ehdr_start[], _etext[], return_from_signal[];

static void catch_calls_and_crashes(void) {
    static const int signals[] = {SIGSYS, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    long action[] = {(long)on_signal, SA_SIGINFO | SA_ONSTACK | HAS_RESTORER, (long)return_from_signal, -1};
    require(CALL(SYS_sigaltstack, &((stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}), 0) == 0);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        require(CALL(SYS_rt_sigaction, signals[i], action, 0, sizeof(long)) == 0);
    /* Syscall user dispatch: from now on, only this file's code reaches the kernel. */
    require(CALL(SYS_prctl, SET_DISPATCH, 1, __ehdr_start, _etext - __ehdr_start, 0) == 0);
}

/* `top` is the stack that the kernel made: the count of arguments, the arguments, the environment and its notes. */
__attribute__((used)) static long prepare(long *top) {
    struct rlimit limit = {0};
    top[1] = top[0] - 1;
    arguments = (char **)top + 2;
    char **variable = arguments + top[1] + 1;
    while (*variable++) continue;
    long entry = load(arguments[0], (Elf64_auxv_t *)variable);
    require(stack.end && CALL(SYS_getrlimit, RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY);
    stack.start = page_of(stack.end - limit.rlim_cur);
    heap_start = (char *)CALL(SYS_brk, 0);
    catch_calls_and_crashes();
    return entry;
}

/* `prepare` runs on the signal stack, so that the program finds its own stack as clean as the kernel leaves it. */
__attribute__((used)) static char *spare_stack(void) { return signal_stack + sizeof signal_stack / 2; }
__asm__(".text\n.globl _start\n_start:\n"
        "mov %rsp, %rbx\n call spare_stack\n and $-16, %rax\n mov %rax, %rsp\n"
        "mov %rbx, %rdi\n call prepare\n"
        "lea 8(%rbx), %rsp\n xor %edx, %edx\n jmp *%rax\n"
        "return_from_signal: mov $15, %eax\n syscall\n hlt\n");
