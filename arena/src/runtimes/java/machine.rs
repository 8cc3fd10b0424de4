//! Starts a JVM inside this worker, loads an entry into it, and hands it each lane of a batch in one call.
//!
//! The JVM runs on the worker's own first thread. So the mailbox, the watchdog and the handler of denied calls work for
//! Java as they do for a shared library.

use std::cell::Cell;
use std::ffi::{CStr, CString, c_void};
use std::fs::File;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use bytemuck::{Pod, Zeroable};
use jni_sys::{
    JNI_OK, JNI_VERSION_1_8, JNIEnv, JavaVM, JavaVMInitArgs, JavaVMOption, jclass, jint, jmethodID, jvalue,
};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use plugin_api::abi::{Batch, Calls, Failure};

use super::classes::is_the_arenas;
use super::inspect::Program;
use super::{debugger, jar, redirect};
use crate::games::Info;
use crate::linux::{crash, memory};
use crate::runtimes::loader::Start;

/// `docs/speed.md` says what other choices gave.
const OPTIONS: &[&str] = &[
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    // A class has hundreds of these machines, so each is as small as it can be.
    "-XX:+UseSerialGC",
    "-Xms4m",
    "-XX:NewSize=2m",
    "-Xss4m",
    "-XX:ReservedCodeCacheSize=32m",
    "-XX:CompressedClassSpaceSize=32m",
    "-XX:MaxMetaspaceSize=96m",
    // Which way a strategy decides can't be predicted, so code without branches is quicker.
    "-XX:-BlockLayoutByFrequency",
    "-XX:ConditionalMoveLimit=6",
    // No thread can start once the entry is loaded, and a parallel stream then runs on the caller's.
    "-XX:ActiveProcessorCount=1",
    "-XX:-UseDynamicNumberOfCompilerThreads",
    "-Djava.util.concurrent.ForkJoinPool.common.parallelism=0",
    // These would need files or signals.
    "-XX:-UsePerfData",
    "-XX:-UseContainerSupport",
    "-XX:+DisableAttachMechanism",
    "-XX:+SuppressFatalErrorMessage",
    "-Xrs",
    "-Xlog:os+thread=off",
    "-Djava.awt.headless=true",
    // Every object's own hash is 1, so the order of a `HashMap` never depends on what else the worker has played.
    "-XX:hashCode=2",
    // These would be compiled while the JVM starts, with the values from before `fix_order_of_sets`.
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=exclude,java/util/ImmutableCollections$Set12*.*",
    "-XX:CompileCommand=exclude,java/util/ImmutableCollections$SetN$*.*",
    "-XX:CompileCommand=exclude,java/util/ImmutableCollections$MapN$*.*",
    // A fault reads the same before and after its method is compiled.
    "-XX:-OmitStackTraceInFastThrow",
    // Text and dates are the same on every machine.
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
];
/// Java would prepare these when it first needs them, as for a lambda or a date, and by then that is denied. The first
/// starts a thread, and the second loads a library that opens a socket to look for IPv6.
const PREPARED: [&CStr; 2] = [c"jdk/internal/ref/CleanerFactory", c"java/net/InetAddress"];
/// A worker makes a class like this one for its entry. It is much quicker than reflection.
const MAKER: &str = "arena/host/Maker";
const PLACEHOLDER: &str = "arena/host/Placeholder";

/// `ArenaHost` says here why a call failed.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Report {
    kind: u32,
    failure: Failure,
}

/// Two of `ArenaHost`'s values for [`Report::kind`]. After any other failure the entry plays on.
const HEAP_IS_FULL: u32 = 1;
const STACK_IS_FULL: u32 = 2;

#[derive(Clone, Copy)]
struct Machine {
    env: *mut JNIEnv,
    host: jclass,
    load: jmethodID,
    answer: jmethodID,
    /// It is never freed, since the host keeps a buffer over it.
    report: *mut Report,
    /// The bytes of [`MAKER`].
    maker: &'static [u8],
}

thread_local! {
    static MACHINE: Cell<Option<Machine>> = const { Cell::new(None) };
}

/// Calls one of the JNI's functions. All that are used here have been there since version 1.4.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env).v1_4.$function)($env $(, $argument)*)
    };
}

pub(super) fn start(start: &Start<'_>) -> Result<(), String> {
    let mut options: Vec<String> = OPTIONS.iter().map(|&option| option.into()).collect();
    options.push(format!("-Xmx{}m", (start.memory_bytes >> 20).max(8)));
    options.push(format!("-Xbootclasspath/a:{}", memory::path_of(start.library).display()));
    if start.is_attended && Program::in_snapshot(start.plugin).is_ok_and(|program| program.is_for_debugger) {
        options.extend(debugger::start(start)?);
    }
    let env = create(start, &options)?;
    let library = jar::read(&memory::contents(start.library).map_err(|error| error.to_string())?)?;
    let maker =
        library.classes.into_iter().find(|class| class.name == MAKER).ok_or("the library is damaged")?;
    // SAFETY: `env` is this thread's, and each name and signature is a C string. A null class or method is never used.
    unsafe {
        for class in PREPARED {
            jni!(env, FindClass, class.as_ptr());
            jni!(env, ExceptionClear);
        }
        fix_order_of_sets(env);
        let host = jni!(env, FindClass, c"ArenaHost".as_ptr());
        if host.is_null() {
            jni!(env, ExceptionDescribe);
            return Err("the JVM can't load the arena's host".into());
        }
        let method = |name: &CStr, signature: &CStr| {
            let method = jni!(env, GetStaticMethodID, host, name.as_ptr(), signature.as_ptr());
            Some(method).filter(|method| !method.is_null()).ok_or("the library is damaged")
        };
        let load = method(c"load", c"(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;)Z")?;
        let answer =
            method(c"answer", c"(IILjava/nio/ByteBuffer;Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;)Z")?;
        let report = Box::into_raw(Box::new(Report::zeroed()));
        MACHINE.set(Some(Machine { env, host, load, answer, report, maker: maker.bytes.leak() }));
    }
    Ok(())
}

fn create(start: &Start<'_>, options: &[String]) -> Result<*mut JNIEnv, String> {
    type Create = unsafe extern "C" fn(*mut *mut JavaVM, *mut *mut JNIEnv, *mut JavaVMInitArgs) -> jint;
    let texts: Vec<CString> = options.iter().filter_map(|option| CString::new(&**option).ok()).collect();
    let option =
        |text: &CString| JavaVMOption { optionString: text.as_ptr().cast_mut(), extraInfo: null_mut() };
    let mut options: Vec<JavaVMOption> = texts.iter().map(option).collect();
    let mut arguments = JavaVMInitArgs {
        version: JNI_VERSION_1_8,
        nOptions: options.len() as jint,
        options: options.as_mut_ptr(),
        ignoreUnrecognized: false,
    };
    let (mut machine, mut env) = (null_mut(), null_mut());
    // SAFETY: this is the JDK's own library, which is never unloaded, and `jni.h` gives the function this type. `mallopt`
    // only sets a number, which keeps each of the JVM's threads from reserving a heap of its own. No other thread
    // reads the environment yet, and a signal's default action is always valid.
    let status = unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        // The JVM would pass a crash on to Rust's handlers, by a call that is denied.
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        libc::signal(libc::SIGBUS, libc::SIG_DFL);
        // An environment that was cleared is a null pointer, on which Java would crash.
        libc::setenv(c"LANG".as_ptr(), c"C".as_ptr(), 0);
        let library = Library::open(Some(&start.installed.program), RTLD_NOW | RTLD_GLOBAL);
        let library = ManuallyDrop::new(library.map_err(|error| error.to_string())?);
        let create = library.get::<Create>(b"JNI_CreateJavaVM").map_err(|error| error.to_string())?;
        create(&mut machine, &mut env, &mut arguments)
    };
    if status == JNI_OK {
        Ok(env)
    } else {
        Err(format!("the JVM doesn't start, and gives the status {status}"))
    }
}

/// `Set.of` and `Map.of` take their order from the clock, through fields that Java itself can't change. Which of the
/// fields there are depends on the version.
///
/// # Safety
/// `env` must be this thread's.
unsafe fn fix_order_of_sets(env: *mut JNIEnv) {
    // SAFETY: each field is set by the function for its own type, and a lookup that fails leaves only an exception.
    unsafe {
        let class = jni!(env, FindClass, c"java/util/ImmutableCollections".as_ptr());
        let field = |name: &CStr, kind: &CStr| {
            jni!(env, ExceptionClear);
            let field =
                (!class.is_null()).then(|| jni!(env, GetStaticFieldID, class, name.as_ptr(), kind.as_ptr()));
            jni!(env, ExceptionClear);
            field.filter(|field| !field.is_null())
        };
        field(c"SALT", c"I").inspect(|&field| jni!(env, SetStaticIntField, class, field, 0));
        field(c"SALT32L", c"J").inspect(|&field| jni!(env, SetStaticLongField, class, field, 0));
        field(c"REVERSE", c"Z").inspect(|&field| jni!(env, SetStaticBooleanField, class, field, false));
    }
}

impl Machine {
    /// Calls one of the host's methods with these numbers, and then with a buffer over each piece of memory. If that
    /// fails, it gives the host's report.
    ///
    /// # Safety
    /// The method must take just those, and the memory must be valid for as long as the host uses it.
    unsafe fn call(
        self,
        method: jmethodID,
        numbers: &[usize],
        memory: &[(*mut c_void, usize)],
    ) -> Option<Report> {
        let env = self.env;
        // SAFETY: `env` is this thread's, and the caller vouches for the rest. No call is made while an exception is pending.
        unsafe {
            let mut arguments = [jvalue { i: 0 }; 5];
            numbers.iter().zip(&mut arguments).for_each(|(&number, argument)| argument.i = number as jint);
            let buffers = &mut arguments[numbers.len()..][..memory.len()];
            let is_ready = memory.iter().zip(buffers.iter_mut()).all(|(&(start, len), buffer)| {
                buffer.l = jni!(env, NewDirectByteBuffer, start, len as i64);
                !buffer.l.is_null()
            });
            // The host catches all that an entry throws, so anything else is for want of memory.
            (*self.report).kind = HEAP_IS_FULL;
            let has_succeeded = is_ready
                && jni!(env, CallStaticBooleanMethodA, self.host, method, arguments.as_ptr())
                && !jni!(env, ExceptionCheck);
            jni!(env, ExceptionClear);
            arguments[numbers.len()..][..memory.len()]
                .iter()
                .for_each(|buffer| jni!(env, DeleteLocalRef, buffer.l));
            (!has_succeeded).then(|| self.report.read())
        }
    }
}

pub(super) fn load(snapshot: &File, game: &Info, view: &str) -> Result<Calls, String> {
    let machine = MACHINE.get().ok_or("needs a JVM, which only a worker can start")?;
    let program = Program::in_snapshot(snapshot)?;
    let maker_name = format!("{}$ArenaMaker", program.main().name);
    let maker = super::class_file::ClassFile::parse(machine.maker)
        .and_then(|maker| {
            redirect::renamed(&maker, &[(PLACEHOLDER, &program.main().name), (MAKER, &maker_name)])
        })
        .ok_or("has too long a name; shorten it")?;
    // The host reads the game's name and its view, and then each class's name and bytes, the maker's first. Each has its length before it.
    let mut message = Vec::new();
    let mut add = |bytes: &[u8]| message.extend([&(bytes.len() as u32).to_be_bytes(), bytes].concat());
    [game.name.as_bytes(), view.as_bytes(), maker_name.as_bytes(), &maker].into_iter().for_each(&mut add);
    for class in program.classes.all.iter().filter(|class| !is_the_arenas(&class.name)) {
        add(class.name.as_bytes());
        add(&redirect::to_seat(class));
    }
    let memory = [(message.as_mut_ptr().cast(), message.len()), (machine.report.cast(), size_of::<Report>())];
    // SAFETY: the method takes these two. It copies the message, and the report is never freed.
    match unsafe { machine.call(machine.load, &[], &memory) } {
        None => {
            let play = vec![answer::<0> as _, answer::<1> as _, answer::<2> as _, answer::<3> as _];
            // The values stay in the JVM's heap, until the next game in their slot takes their place.
            Ok(Calls { state_size: 0, state_align: 1, play, leave: None })
        }
        Some(Report { kind: HEAP_IS_FULL, .. }) => Err(crate::runtimes::TOO_LARGE_TO_LOAD.into()),
        Some(Report { failure, .. }) => {
            Err(String::from_utf8_lossy(failure.text.get(..failure.len as usize).unwrap_or_default()).into())
        }
    }
}

unsafe extern "C" fn answer<const CALL: usize>(batch: *const Batch<u8, u8>) -> usize {
    let machine = MACHINE.get().expect("it has loaded the entry");
    // SAFETY: the worker passes a valid batch, and the host keeps none of these buffers beyond the call.
    unsafe {
        let batch = &*batch;
        let memory = [
            (batch.questions.cast_mut().cast(), batch.len * batch.question_stride),
            (batch.answers.cast(), batch.len * batch.answer_stride),
            (batch.progress.cast(), size_of::<u32>()),
        ];
        let report = machine.call(machine.answer, &[CALL, batch.len], &memory);
        // The JVM's own errors mean nothing for the entry.
        crash::forget_errors();
        let Some(Report { kind, failure }) = report else { return batch.len };
        batch.failure.write(failure);
        match kind {
            HEAP_IS_FULL => crash::note_lack_of_memory(),
            // It counts as a crash, as it does in C. Each takes so long that the entry would else be found too slow.
            STACK_IS_FULL => std::process::abort(),
            _ => {}
        }
        (batch.progress.read_volatile() as usize).min(batch.len - 1)
    }
}
