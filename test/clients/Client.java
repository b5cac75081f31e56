import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;

/** Calls kgpredict through JDBC with bound parameters, and prints what comes back. test_jdbc.py checks it. */
public class Client {
    static final String TEXT = "L'\u00e9t\u00e9 is a western by Rosa Quilan? It was \"made\" by Copper Lane.";

    static ResultSet firstRow(Connection connection, String sql, Object... arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < arguments.length; i++)
            statement.setObject(i + 1, arguments[i]);
        ResultSet rows = statement.executeQuery();
        rows.next();
        return rows;
    }

    /** After five runs the driver prepares on the server and reads binary results. */
    static void predict(Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(
            "SELECT other, probability FROM kgpredict.predict_triples(?, ?, ?, ?, relation => ?, min_probability => ?)");
        for (int round = 0; round < 12; round++) {
            statement.setString(1, "films");
            statement.setString(2, TEXT);
            statement.setInt(3, 1);
            statement.setNull(4, Types.VARCHAR);
            statement.setString(5, round % 2 == 0 ? "director" : "country");
            statement.setDouble(6, 0.5);
            for (ResultSet rows = statement.executeQuery(); rows.next();)
                System.out.println(rows.getString("other") + " " + (rows.getFloat("probability") >= 0.5));
        }
    }

    static void useVectors(Connection connection) throws SQLException {
        String train = "SELECT dim FROM kgpredict.train(?, ?, options => ?::jsonb, replace => ?)";
        System.out.println("dim " + firstRow(connection, train, "small", "triples", "{\"dim\": 8}", true).getInt(1));
        ResultSet vector = firstRow(connection, "SELECT v, v::real[] FROM kgpredict.embed(?, ?) v", "films", TEXT);
        ResultSet distance = firstRow(connection, "SELECT kgpredict.l2_distance(?::kgpredict.kgvector, ?::kgpredict.kgvector)",
                                      vector.getString(1), vector.getArray(2));
        System.out.println("floats " + ((Float[]) vector.getArray(2).getArray()).length + " apart " + distance.getDouble(1));
    }

    static void review(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        firstRow(connection, "SELECT kgpredict.trr_start(?, ?, ?, ?, ?, ?, ?)", "shot", "documents",
                 "SELECT * FROM kgpredict.link_mentions('documents', 'labels')", "shot in", new String[] {"shot"}, "film", "town");
        ResultSet next = firstRow(connection, "SELECT * FROM kgpredict.cal_next(?, ?, ?)", "shot", 1, "ann");
        String passages = Arrays.toString((String[]) next.getArray("passages").getArray());
        System.out.println("marked " + passages.contains("{{" + next.getString("tail_label") + "}}"));
        firstRow(connection, "SELECT kgpredict.cal_judge_many(?, ?, ?)", "shot", new String[] {next.getString("item")},
                 new boolean[] {true});
        connection.commit();
        System.out.println("relevant " + firstRow(connection, "SELECT relevant FROM kgpredict.cal_status(?)", "shot").getInt(1));
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0])) {
            predict(connection);
            useVectors(connection);
            review(connection);
            try {
                firstRow(connection, "SELECT kgpredict.embed(?, ?)", "missing", TEXT);
            } catch (SQLException error) {
                System.out.println("error " + error.getSQLState());
            }
        }
    }
}
