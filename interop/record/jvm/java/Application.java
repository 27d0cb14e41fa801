import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One producer, the threads that call it, and a journal of all that they are told. */
final class Application {
  /** A call or a callback. */
  record Entry(
      String kind,
      long at,
      long due,
      long record,
      int attempt,
      String topic,
      int partition,
      String call,
      String exception,
      String message) {}

  /** What the recorder gets when the application has ended. */
  record Report(
      List<Entry> journal,
      long maxBlock,
      long endedAt,
      long unsent,
      Map<String, Double> metrics,
      String log) {}

  /** What the applications of one run share. */
  record Run(AtomicLong records, ConcurrentMap<String, float[]> ratios) {}

  /** Stack traces are slow to write, so only the first failures are logged. */
  private static final int LOGGED_FAILURES = 20;

  static final InheritableThreadLocal<Application> CURRENT = new InheritableThreadLocal<>();
  private static final Logger LOG = LoggerFactory.getLogger("com.example.Application");

  final Plan.App plan;
  final Run run;
  final AtomicLong unsent = new AtomicLong();
  final ByteArrayOutputStream log = new ByteArrayOutputStream();
  final Queue<Entry> journal = new ConcurrentLinkedQueue<>();
  final AtomicLong maxBlock = new AtomicLong();
  volatile KafkaProducer<byte[], byte[]> producer;
  volatile double rate;
  volatile long rateSince;
  volatile boolean quitting;

  private final AtomicInteger failures = new AtomicInteger();
  private final AtomicInteger draws = new AtomicInteger();
  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private long zero;
  private volatile long closedAt = -1;

  Application(Plan.App plan, Run run) {
    this.plan = plan;
    this.run = run;
  }

  Report play(long zero) throws InterruptedException {
    this.zero = zero;
    CURRENT.set(this);
    spawn("main", this::main);
    ended.await();
    long endedAt = closedAt < 0 ? now() : closedAt;
    List<Entry> told = new ArrayList<>(journal);
    String logged = log.toString(StandardCharsets.UTF_8);
    Map<String, Double> metrics = new HashMap<>();
    if (producer != null) {
      // This is as near to a dead process as a shared one can come: no more records are sent.
      new Thread(() -> producer.close(Duration.ZERO)).start();
      producer
          .metrics()
          .forEach(
              (name, metric) -> {
                if (name.group().equals("producer-metrics")
                    && metric.metricValue() instanceof Double value
                    && Double.isFinite(value)) {
                  metrics.put(name.name(), value);
                }
              });
    }
    return new Report(told, maxBlock.get(), endedAt, unsent.get(), metrics, logged);
  }

  private void main() {
    sleepUntil(plan.start(), false);
    if (quitting) {
      return;
    }
    Map<String, Object> config = new HashMap<>(plan.config());
    config.put("interceptor.classes", Plugins.interceptors(plan));
    Serializer<byte[]> values = new ByteArraySerializer();
    if (plan.serializerTimes() != null) {
      values = new Plugins.SlowSerializer();
    }
    try {
      producer = new KafkaProducer<>(config, new ByteArraySerializer(), values);
    } catch (RuntimeException e) {
      note("returned", -1, 0, "KafkaProducer", e);
      return;
    }
    run(plan.steps(), false);
    if (closedAt < 0 && !quitting) {
      close(null);
    }
  }

  /** Carries out an action of the timeline, or says why it has no effect. */
  String act(Plan.Step step) {
    CURRENT.set(this);
    if (step.kind.equals("kill_producer")) {
      die();
    } else if (step.kind.equals("set_rate")) {
      rateSince = now();
      rate = step.rate;
    } else if (producer == null) {
      return "it has not started";
    } else {
      spawn("by-hand", () -> run(List.of(step), true));
      quitting |= step.kind.equals("close");
    }
    threads.forEach(LockSupport::unpark);
    return null;
  }

  private void die() {
    quitting = true;
    ended.countDown();
  }

  private Thread spawn(String name, Runnable work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } finally {
                threads.remove(Thread.currentThread());
                if (threads.isEmpty()) {
                  ended.countDown();
                }
              }
            },
            name);
    threads.add(thread);
    thread.start();
    return thread;
  }

  /** A thread that the timeline has started is obliged: it does not give up when the others do. */
  void run(List<Plan.Step> steps, boolean obliged) {
    for (Plan.Step step : steps == null ? List.<Plan.Step>of() : steps) {
      if (quitting && !obliged) {
        return;
      }
      switch (step.kind) {
        case "send" -> new Sending(this, step, obliged).run();
        case "sleep" -> sleepUntil(now() + step.duration, false);
        case "flush" -> call("flush", producer::flush);
        case "partitions_for" -> call("partitionsFor", () -> producer.partitionsFor(step.topic));
        case "close" -> close(step.timeout);
        case "init_transactions" -> call("initTransactions", producer::initTransactions);
        case "begin" -> call("beginTransaction", producer::beginTransaction);
        case "commit" -> call("commitTransaction", producer::commitTransaction);
        case "abort" -> call("abortTransaction", producer::abortTransaction);
        case "exit" -> die();
        case "parallel" -> fork(step.threads);
        case "repeat" -> {
          for (int i = 0; i < step.times; i++) {
            run(step.steps, obliged);
          }
        }
        default -> throw new IllegalArgumentException(step.kind);
      }
    }
  }

  private void fork(List<Plan.Branch> branches) {
    List<Thread> children =
        branches.stream().map(b -> spawn(b.name(), () -> run(b.steps(), false))).toList();
    try {
      for (Thread child : children) {
        child.join();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void close(Long timeout) {
    if (timeout == null) {
      call("close", producer::close);
    } else {
      call("close", () -> producer.close(Duration.ofNanos(timeout)));
    }
    boolean fromSender = !threads.contains(Thread.currentThread()); // then close() does not wait
    if (closedAt < 0 && !fromSender) {
      closedAt = now();
    }
  }

  void call(String name, Runnable call) {
    try {
      call.run();
      note("returned", -1, 0, name, null);
    } catch (RuntimeException e) {
      note("returned", -1, 0, name, e);
    }
  }

  void note(String kind, long record, int attempt, String call, Exception e) {
    String exception = e == null ? null : e.getClass().getSimpleName();
    String message = e == null ? null : describe(e);
    journal.add(new Entry(kind, now(), 0, record, attempt, null, 0, call, exception, message));
    if (e != null && failures.incrementAndGet() <= LOGGED_FAILURES) {
      LOG.error(call == null ? "Could not send a record" : call + " failed", e);
    }
  }

  /** Adds the cause to the message, as the simulator's reports do. */
  private static String describe(Exception e) {
    String message = Objects.toString(e.getMessage(), "");
    Throwable cause = e.getCause();
    if (cause == null) {
      return message;
    }
    String detail = cause.getMessage() == null ? "" : ": " + cause.getMessage();
    return message + " (caused by " + cause.getClass().getSimpleName() + detail + ")";
  }

  long nextNumber() {
    return plan.first() + run.records.getAndIncrement() * plan.stride();
  }

  long now() {
    return System.nanoTime() - zero;
  }

  /** Spends the next of the times that the recorder has drawn, if there are any. */
  void spend(long[] times) {
    if (times != null) {
      sleepUntil(now() + times[draws.getAndIncrement() % times.length], true);
    }
  }

  void sleepUntil(long at, boolean obliged) {
    while (now() < at && (obliged || !quitting)) {
      LockSupport.parkNanos(at - now());
    }
  }
}
